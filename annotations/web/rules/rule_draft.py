"""The rule editor's state. All of it travels in the form."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import ONE, Question
from annotations.queries.rules.examples import Example
from annotations.refusals import Invalid

KEEP, MERGE, RETIRE = "keep", "merge", "retire"
CARDS_PER_PAGE = 40


@dataclass
class Card:
    """A label."""

    number: int  # unique among the draft's cards and sheets, wherever it is moved
    key: str = ""  # empty for a new label
    name: str = ""
    group: str = ""
    definition: str = ""
    examples: str = ""
    target: bool = False
    meaning_changed: bool = False
    fate: str = KEEP
    heir: int | None = None  # the number of the card that it is merged into

    @property
    def is_blank(self) -> bool:
        return not (self.key or self.name or self.group or self.definition or self.examples)

    def as_written(self) -> dict[str, Any]:
        parts = {
            part: getattr(self, part) for part in ("key", "name", "group", "definition", "meaning_changed")
        }
        return parts | {"examples": [line for line in self.examples.splitlines() if line.strip()]}


@dataclass
class Sheet:
    """A question."""

    number: int
    key: int | None = None  # None for a new question
    name_in_force: str = ""
    name: str = ""
    prompt: str = ""
    kind: str = ONE
    target_name: str = ""
    parent: int | None = None  # a sheet's number
    when: list[int] = field(default_factory=list)  # the numbers of that sheet's cards
    is_retired: bool = False
    cards: list[Card] = field(default_factory=list)

    @property
    def kept(self) -> list[Card]:
        return [card for card in self.cards if card.fate == KEEP and not card.is_blank]

    @property
    def is_blank(self) -> bool:
        return self.key is None and not (self.name or self.prompt or self.kept)

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(card.group for card in self.kept if card.group))

    def names_of(self, numbers: list[int]) -> list[str]:
        """A merged label is followed to the one that takes it over."""
        heirs = {card.heir for card in self.cards if card.number in numbers and card.fate == MERGE}
        return [card.name for card in self.kept if card.number in {*numbers, *heirs}]

    def as_written(self, parent: "Sheet | None") -> dict[str, Any]:
        names: dict[int | None, str] = {card.number: card.name for card in self.kept}
        dropped = [card for card in self.cards if card.fate != KEEP]
        for card in dropped:
            if card.fate == MERGE and card.heir not in names:
                raise Invalid(_("Choose the label that %(name)s is merged into.") % {"name": card.name})
        return {
            **{part: getattr(self, part) for part in ("key", "name", "prompt", "kind", "target_name")},
            "when": parent and {"question": parent.name, "labels": parent.names_of(self.when)},
            "labels": [card.as_written() for card in self.kept],
            "dropped": {card.key: names[card.heir] if card.fate == MERGE else None for card in dropped},
            "target": [card.name for card in self.kept if card.target],
        }


def reorder(items: list[Any], positions: dict[int, int | None]) -> None:
    """`positions` count from 1, and go by the items' numbers."""
    wanted = ((positions.get(item.number), now, item) for now, item in enumerate(items, 1))
    moves = sorted(((to, item) for to, now, item in wanted if to and to != now), key=lambda move: move[0])
    for _to, item in moves:
        items.remove(item)
    for to, item in moves:
        items.insert(to - 1, item)


@dataclass
class Draft:
    """The page shows one sheet, and one page of its cards."""

    instructions: str = ""
    sheets: list[Sheet] = field(default_factory=list)
    last_number: int = 0
    opened: int = 0  # a sheet's number
    page: int = 0
    # Proposed examples as (entry, card, text). Each is added once, so that the admin can delete it.
    taken: list[list[Any]] = field(default_factory=list)

    @classmethod
    def starting_from(cls, codebook: Codebook) -> Self:
        draft = cls(codebook.instructions)
        draft.follow(codebook)
        return draft

    @classmethod
    def leading_to(cls, proposed: Codebook, version: int, in_force: Codebook) -> Self:
        """The draft that someone would have written to turn the rule in force into this next version."""
        draft = cls.starting_from(proposed)
        numbers = {(sheet.key, card.key): card.number for sheet in draft.sheets for card in sheet.cards}
        draft.follow(in_force)
        for sheet in draft.sheets:
            if sheet.key is None:
                continue
            question = proposed.by_key[sheet.key]
            sheet.is_retired = question not in proposed.questions
            for card in sheet.cards:
                if dropped := question.retired.get(card.key):
                    card.heir = numbers[sheet.key, dropped.read_as] if dropped.read_as else None
                    card.fate = MERGE if card.heir else RETIRE
                else:
                    card.meaning_changed = question.redefined.get(card.key) == version
        return draft

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        sheets = [
            Sheet(**sheet | {"cards": [Card(**card) for card in sheet["cards"]]})
            for sheet in content["sheets"]
        ]
        return replace(cls(**content), sheets=sheets)

    def numbered(self, number: int | None) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.number == number), None)

    def keyed(self, key: int | None) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.key == key), None)

    @property
    def sheet(self) -> Sheet:
        return self.numbered(self.opened) or self.sheets[0]

    @property
    def pages(self) -> list[list[Card]]:
        cards = self.sheet.cards
        return [cards[start : start + CARDS_PER_PAGE] for start in range(0, len(cards), CARDS_PER_PAGE)]

    @property
    def shown(self) -> list[Card]:
        return self.sheet.cards[self.page * CARDS_PER_PAGE :][:CARDS_PER_PAGE]

    @property
    def asked(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if not (sheet.is_retired or sheet.is_blank)]

    def add_card(self, sheet: Sheet, **content: Any) -> Card:
        self.last_number += 1
        sheet.cards.append(Card(self.last_number, **content))
        return sheet.cards[-1]

    def _add_sheet(self, **content: Any) -> Sheet:
        self.last_number += 1
        self.sheets.append(Sheet(self.last_number, **content))
        return self.sheets[-1]

    def _follow_labels(self, sheet: Sheet, question: Question) -> None:
        sheet.cards = [card for card in sheet.cards if card.fate == KEEP or card.key in question.by_key]
        for card in sheet.cards:
            if card.key not in question.by_key:
                card.key = ""
        shown = {card.key for card in sheet.cards}
        for label in question.labels:
            if label.key not in shown:
                content = vars(label) | {"examples": "\n".join(label.examples)}
                self.add_card(sheet, **content, target=label.key in question.target)

    def follow(self, codebook: Codebook) -> None:
        """A sheet for each question in force and a card for each label, also of a version published since."""
        in_force = {question.key for question in codebook.questions}
        self.sheets = [sheet for sheet in self.sheets if sheet.key in in_force or not sheet.is_retired]
        for sheet in self.sheets:
            if sheet.key not in in_force:
                sheet.key = None
                self._follow_labels(sheet, Question(()))
        for question in codebook.questions:
            sheet = self.keyed(question.key) or self._sheet_for(question)
            sheet.name_in_force = question.name
            self._follow_labels(sheet, question)

    def take(self, examples: list[Example]) -> None:
        """Adds those that are new, and removes those that are no longer proposed."""
        cards = {card.number: card for sheet in self.sheets for card in sheet.cards}
        proposed: list[list[Any]] = [
            [example.proposal.number, card.number, example.text]
            for example in examples
            if (sheet := self.keyed(example.question.key))
            for card in sheet.cards
            if card.key in {label.key for label in example.labels}
        ]
        for _entry, number, text in (each for each in self.taken if each not in proposed):
            if card := cards.get(number):
                card.examples = "\n".join(line for line in card.examples.splitlines() if line != text)
        for _entry, number, text in (each for each in proposed if each not in self.taken):
            cards[number].examples = "\n".join(dict.fromkeys([*cards[number].examples.splitlines(), text]))
        self.taken = proposed

    def _sheet_for(self, question: Question) -> Sheet:
        parts = ("key", "name", "prompt", "kind", "target_name")
        sheet = self._add_sheet(**{part: getattr(question, part) for part in parts})
        if question.when and (parent := self.keyed(question.parent)):
            sheet.parent = parent.number
            sheet.when = [card.number for card in parent.cards if card.key in question.when]
        return sheet

    def _open(self, sheet: Sheet) -> Sheet:
        self.opened, self.page = sheet.number, 0
        return sheet

    def _press_on_card(self, step: str, card: Card) -> Card | None:
        cards = self.sheet.cards
        position = cards.index(card)
        if step == "remove":
            cards.remove(card)
            position = max(position - 1, 0)
        elif step in (KEEP, MERGE, RETIRE):
            card.fate = step
        self.page = position // CARDS_PER_PAGE
        return cards[position] if cards else None

    def _press_on_sheet(self, step: str, sheet: Sheet) -> Sheet:
        if step == "remove" and len(self.sheets) > 1:
            self.sheets.remove(sheet)
            return self._open(self.sheets[-1])
        if step in (KEEP, RETIRE):
            sheet.is_retired = step == RETIRE
        return self._open(sheet)

    def press(self, button: str) -> Card | Sheet | None:
        """Does what a button such as `add` or `merge-3` asks, and returns the card or sheet to go on from."""
        if button == "add":
            return self._press_on_card(button, self.add_card(self.sheet))
        if button == "ask":
            sheet = self._add_sheet()
            for _least in range(2):
                self.add_card(sheet)
            return self._open(sheet)
        step, _dash, number = button.partition("-")
        if card := next((card for card in self.sheet.cards if str(card.number) == number), None):
            return self._press_on_card(step, card)
        chosen = next((sheet for sheet in self.sheets if str(sheet.number) == number), None)
        return chosen and self._press_on_sheet(step, chosen)

    def as_written(self) -> dict[str, Any]:
        """The content of a rule file."""
        return {
            "instructions": self.instructions,
            "questions": [sheet.as_written(self.numbered(sheet.parent)) for sheet in self.asked],
            "retired_questions": [sheet.name_in_force for sheet in self.sheets if sheet.is_retired],
        }
