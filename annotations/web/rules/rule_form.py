"""The rule editor's state. All of it travels in the form, so each tab sends its own draft whole."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import ONE, SCALE, Question
from annotations.refusals import Invalid
from annotations.web.base import whole_number

KEEP, MERGE, RETIRE = "keep", "merge", "retire"


@dataclass
class Card:
    number: int  # names its fields, wherever the card is moved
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
        return not (self.key or (self.name + self.group + self.definition + self.examples).strip())


def _posted_card(post: QueryDict, number: int) -> Card:
    texts = ("key", "name", "group", "definition", "examples", "fate")
    values: dict[str, Any] = {name: post.get(f"{name}-{number}", "") for name in texts}
    values |= {name: bool(post.get(f"{name}-{number}")) for name in ("target", "meaning_changed")}
    return Card(number, heir=whole_number(post.get(f"heir-{number}")), **values)


@dataclass
class RuleForm:
    instructions: str
    target_name: str
    is_scale: bool
    cards: list[Card]

    @classmethod
    def starting_from(cls, codebook: Codebook) -> "RuleForm":
        question = codebook.questions[0]
        form = cls(codebook.instructions, question.target_name, question.is_scale, [])
        form.follow(question)
        return form

    @classmethod
    def posted(cls, post: QueryDict) -> "RuleForm":
        numbers = dict.fromkeys(filter(None, map(whole_number, post.getlist("card"))))
        cards, moves = [], []
        for position, number in enumerate(numbers, 1):
            card, wanted = _posted_card(post, number), whole_number(post.get(f"position-{number}"))
            if wanted and wanted != position:
                moves.append((wanted, card))
            else:
                cards.append(card)
        for wanted, card in sorted(moves, key=lambda move: move[0]):
            cards.insert(wanted - 1, card)
        return cls(post.get("instructions", ""), post.get("target_name", ""), bool(post.get("scale")), cards)

    def follow(self, question: Question) -> None:
        """One card for each label in force, also when a version was published since the form was opened."""
        self.cards = [card for card in self.cards if card.fate == KEEP or card.key in question.by_key]
        for card in self.cards:
            if card.key not in question.by_key:
                card.key = ""
        shown = {card.key for card in self.cards}
        for label in question.labels:
            if label.key not in shown:
                content = vars(label) | {"examples": "\n".join(label.examples)}
                self._add(**content, target=label.key in question.target)

    def _add(self, **content: Any) -> Card:
        self.cards.append(Card(max((card.number for card in self.cards), default=0) + 1, **content))
        return self.cards[-1]

    @property
    def kept(self) -> list[Card]:
        return [card for card in self.cards if card.fate == KEEP]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(card.group for card in self.kept if card.group))

    def press(self, button: str) -> Card | None:
        """Does what a button such as `add` or `merge-3` asks, and returns the card to go on from."""
        if button == "add":
            return self._add()
        step, _dash, number = button.partition("-")
        card = next((card for card in self.cards if str(card.number) == number), None)
        if card and step == "remove":
            self.cards.remove(card)
            return self.cards[-1] if self.cards else None
        if card and step in (KEEP, MERGE, RETIRE):
            card.fate = step
        return card

    def draft(self) -> dict[str, Any]:
        kept = [card for card in self.kept if not card.is_blank]
        names: dict[int | None, str] = {card.number: card.name for card in kept}
        for card in self.cards:
            if card.fate == MERGE and card.heir not in names:
                raise Invalid(_("Choose the label that %(name)s is merged into.") % {"name": card.name})
        return {
            "instructions": self.instructions,
            "kind": SCALE if self.is_scale else ONE,
            "labels": [
                {
                    "key": card.key,
                    "name": card.name,
                    "group": card.group.strip(),
                    "definition": card.definition,
                    "examples": [line for line in card.examples.splitlines() if line.strip()],
                    "meaning_changed": card.meaning_changed,
                }
                for card in kept
            ],
            "dropped": {
                card.key: names[card.heir] if card.fate == MERGE else None
                for card in self.cards
                if card.fate != KEEP
            },
            "target": [card.name for card in kept if card.target],
            "target_name": self.target_name,
        }
