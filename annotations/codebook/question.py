"""One question of a coding rule, and how answers given under earlier versions are read under it.

An answer is stored as one text: a label's key, several keys joined, NONE_OF_THESE or NOT_ASKED. An empty
text is no answer. Reading gives a `Label` also for several, so that answers compare and count alike.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from annotations.limits import MOST_LABELS, MOST_NAME_LENGTH
from annotations.problems import Problem
from annotations.problems import gettext_noop as _

ONE, SCALE, SEVERAL = "one", "scale", "several"
KINDS = {
    ONE: _("Choose one; the labels have no order"),
    SCALE: _("A scale: choose one; the labels are in order"),
    SEVERAL: _("Choose any number of labels, or none"),
}
USUAL_NAME = "label"  # of a corpus's only question, until someone names it

# Part of the stored format.
KEY_SEPARATOR = NONE_OF_THESE = "\x1f"
NOT_ASKED = "\x1e"
# The same in the trail, in files and in the API.
NAME_SEPARATOR, NONE_OF_THESE_NAME, NOT_ASKED_NAME = " | ", _("none of these"), _("not asked")


def keys_in(answer: str) -> list[str]:
    return [key for key in answer.split(KEY_SEPARATOR) if key]


def stored_answer(keys: Iterable[str]) -> str:
    return KEY_SEPARATOR.join(sorted(set(keys))) or NONE_OF_THESE


def names_in(answer: str) -> list[str]:
    """Of an answer to a question of the kind `several`, as people and files write it."""
    if answer.strip().casefold() == NONE_OF_THESE_NAME:
        return []
    return [name.strip() for name in answer.split(NAME_SEPARATOR.strip()) if name.strip()]


def written_answer(names: Iterable[str]) -> str:
    return NAME_SEPARATOR.join(names) or NONE_OF_THESE_NAME


@dataclass(frozen=True)
class Label:
    key: str  # permanent: it is what coder labels and references store
    name: str
    group: str
    definition: str = ""
    examples: tuple[str, ...] = ()

    def is_among(self, keys: Collection[str]) -> bool:
        """An answer with several labels is a vote, or a target, if any of them is."""
        return self.key in keys or (KEY_SEPARATOR in self.key and any(k in keys for k in keys_in(self.key)))


@dataclass(frozen=True)
class Retired:
    name: str
    read_as: str | None  # a current key, or None for "recode"


@dataclass(frozen=True)
class Question:
    labels: tuple[Label, ...]
    target: tuple[str, ...] = ()
    target_name: str = ""
    kind: str = ONE
    key: int = 0  # permanent, and counted from 0 in the order in which the questions were added
    name: str = USUAL_NAME
    prompt: str = ""
    since: int = 1  # the rule version that added it
    # With `when`, it is asked only if the question `parent` got one of those labels. The parent is
    # permanent, because summaries keep its reference beside this question's.
    parent: int | None = None
    when: tuple[str, ...] = ()
    # Both cover all earlier versions too, so that one version suffices to read any stored label.
    retired: Mapping[str, Retired] = field(default_factory=dict, hash=False)
    # By stored key, current or retired: the version that last changed the meaning that it is read with.
    redefined: Mapping[str, int] = field(default_factory=dict, hash=False)
    # True where the stored content does not say, so that sealed figures and spot checks stay as they were.
    counts_redefined: bool = False

    @property
    def is_scale(self) -> bool:
        """Whether the order of the labels means something."""
        return self.kind == SCALE

    @property
    def takes_several(self) -> bool:
        return self.kind == SEVERAL

    @property
    def has_groups(self) -> bool:
        """Whether the groups tell labels apart, and more coarsely than their names do."""
        return 1 < len(self.groups) < len(self.labels)

    @cached_property
    def by_key(self) -> dict[str, Label]:
        return {label.key: label for label in self.labels}

    @cached_property
    def positions(self) -> dict[str, int]:
        return {label.key: position for position, label in enumerate(self.labels)}

    @cached_property
    def groups(self) -> dict[str, list[Label]]:
        groups: dict[str, list[Label]] = {}
        for label in self.labels:
            groups.setdefault(label.group, []).append(label)
        return groups

    @cached_property
    def _by_spelling(self) -> dict[str, Label]:
        return {label.name.casefold(): label for label in self.labels}

    def parts_of(self, answer: Label) -> list[Label]:
        """The labels that an answer has chosen, in the rule's order."""
        if answer.key in self.by_key:
            return [answer]
        return [self.by_key[key] for key in sorted(keys_in(answer.key), key=self.positions.__getitem__)]

    def _combined(self, found: Iterable[Label | None]) -> Label | None:
        parts = set(found)
        if not self.takes_several or None in parts:
            return None
        labels = sorted(filter(None, parts), key=lambda label: self.positions[label.key])
        if len(labels) == 1:
            return labels[0]
        return Label(
            stored_answer(label.key for label in labels),
            written_answer(label.name for label in labels),
            written_answer(dict.fromkeys(label.group for label in labels)),
        )

    def find(self, name: str) -> Label | None:
        """The answer that a person means by this name, or these names, in any letter case."""
        found = self._by_spelling.get(name.strip().casefold())
        if found or not name.strip():
            return found
        return self._combined(self._by_spelling.get(each.casefold()) for each in names_in(name))

    def read(self, key: str) -> Label | None:
        """The current answer for a stored one; None when there is none or it awaits recoding."""
        if key in self.retired:
            return self.by_key.get(self.retired[key].read_as or "")
        if KEY_SEPARATOR in key and key not in self.by_key:
            return self._combined(map(self.read, keys_in(key)))
        return self.by_key.get(key)

    def read_given(self, key: str, rule_version: int) -> Label | None:
        """As `read`, but None also when the label's meaning has changed since that version."""
        return self.read(key) if self.counts_redefined or not self.needs_recoding(key, rule_version) else None

    def read_keys(self, keys: Iterable[str]) -> frozenset[str]:
        return frozenset(label.key for key in keys if (label := self.read(key)))

    def name_of(self, key: str) -> str:
        """The name of a stored answer itself, also of a retired one."""
        if known := self.by_key.get(key) or self.retired.get(key):
            return known.name
        if KEY_SEPARATOR in key:
            return written_answer(map(self.name_of, keys_in(key)))
        return NOT_ASKED_NAME if key == NOT_ASKED else key

    def name_now(self, key: str) -> str:
        """The name that a stored answer is read by."""
        if label := self.read(key):
            return label.name
        if KEY_SEPARATOR in key:
            return written_answer(map(self.name_now, keys_in(key)))
        name = self.name_of(key)
        # A dropped label's name may have been given to a new one.
        return f"{name} (to recode)" if self.find(name) else name

    def name_given(self, key: str, rule_version: int) -> str:
        """As `name_now`, but marked where a label's meaning has changed since that version."""
        if self.read_given(key, rule_version) or not self.read(key):
            return self.name_now(key)
        if KEY_SEPARATOR in key:
            return written_answer(self.name_given(each, rule_version) for each in keys_in(key))
        return f"{self.name_now(key)} (to recode)"

    def needs_recoding(self, key: str, given_under: int) -> bool:
        if self.read(key) is None:
            return key != NOT_ASKED
        return bool(self.redefined) and any(self.redefined.get(k, 0) > given_under for k in keys_in(key))

    def problems(self) -> list[Problem]:
        found = []
        if len(self.labels) < 2:
            found.append(Problem(_("A coding rule needs at least two labels.")))
        if len(self.labels) > MOST_LABELS:
            found.append(Problem(_("A coding rule has at most %(limit)s labels."), {"limit": MOST_LABELS}))
        if any(len(name) > MOST_NAME_LENGTH for label in self.labels for name in (label.name, label.group)):
            too_long = _("The name of a label or group has at most %(limit)s characters.")
            found.append(Problem(too_long, {"limit": MOST_NAME_LENGTH}))
        if any(not label.name or not label.group for label in self.labels):
            found.append(Problem(_("Every label needs a name and a group.")))
        spellings = Counter(label.name.casefold() for label in self.labels)
        if twice := [label.name for label in self.labels if spellings[label.name.casefold()] > 1]:
            found.append(Problem(_("Two labels have the same name: %(name)s."), {"name": twice[0]}))
        for label in self.labels:
            is_taken = self.when and label.name.casefold() == NOT_ASKED_NAME
            if is_taken or (self.takes_several and names_in(label.name) != [label.name]):
                message = _(
                    "“%(name)s” cannot name a label of this question: “none of these”, “not asked” and "
                    "the sign | have a meaning of their own in its answers."
                )
                found.append(Problem(message, {"name": label.name}))
        if self.kind not in KINDS:
            found.append(Problem(_("“kind” is one of: %(kinds)s."), {"kinds": ", ".join(KINDS)}))
        if unknown := [key for key in self.target if key not in self.by_key]:
            values = {"unknown": ", ".join(unknown), "known": ", ".join(x.name for x in self.labels)}
            found.append(Problem(_("The target names %(unknown)s, but the labels are %(known)s."), values))
        return found
