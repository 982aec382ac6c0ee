"""What a coding rule says, and how labels given under earlier versions are read under it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from annotations.limits import MOST_LABELS, MOST_NAME_LENGTH
from annotations.problems import BadFile, Problem, refusal
from annotations.problems import gettext_noop as _

ONE, SCALE = "one", "scale"
KINDS = {
    ONE: _("Choose one; the labels have no order"),
    SCALE: _("A scale: choose one; the labels are in order"),
}
PARLASENT_SCALE = ("Negative", "M_Negative", "N_Neutral", "P_Neutral", "M_Positive", "Positive")


@dataclass(frozen=True)
class Label:
    key: str  # permanent: it is what coder labels and references store
    name: str
    group: str
    definition: str = ""
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Retired:
    name: str
    read_as: str | None  # a current key, or None for "recode"


def _implied_kind(content: Mapping[str, Any]) -> str:
    """Sealed content cannot gain a kind. Without one, only ParlaSent's labels in their order are a scale."""
    keys = [label["key"] for label in content["labels"]]
    is_parlasent = {*keys, *content["retired"]} >= set(PARLASENT_SCALE)
    return SCALE if is_parlasent and keys == [key for key in PARLASENT_SCALE if key in keys] else ONE


@dataclass(frozen=True)
class Codebook:
    labels: tuple[Label, ...]
    target: tuple[str, ...]
    target_name: str = ""
    instructions: str = ""
    kind: str = ONE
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

    def find(self, name: str) -> Label | None:
        """The label that a person means by this name, in any letter case."""
        return self._by_spelling.get(name.strip().casefold())

    def read(self, key: str) -> Label | None:
        """The current label for a stored key; None when there is none or it awaits recoding."""
        if key in self.retired:
            return self.by_key.get(self.retired[key].read_as or "")
        return self.by_key.get(key)

    def read_given(self, key: str, rule_version: int) -> Label | None:
        """As `read`, but None also when the label's meaning has changed since that version."""
        return self.read(key) if self.counts_redefined or not self.needs_recoding(key, rule_version) else None

    def read_keys(self, keys: Iterable[str]) -> frozenset[str]:
        return frozenset(label.key for key in keys if (label := self.read(key)))

    def name_of(self, key: str) -> str:
        """The name of a stored key itself, also of a retired one."""
        known = self.by_key.get(key) or self.retired.get(key)
        return known.name if known else key

    def name_now(self, key: str) -> str:
        """The name that a stored key is read by."""
        if label := self.read(key):
            return label.name
        name = self.name_of(key)
        # A dropped label's name may have been given to a new one.
        return f"{name} (to recode)" if self.find(name) else name

    def name_given(self, key: str, rule_version: int) -> str:
        """As `name_now`, but marked when the label's meaning has changed since that version."""
        changed = self.read(key) and not self.read_given(key, rule_version)
        return f"{self.name_now(key)} (to recode)" if changed else self.name_now(key)

    def needs_recoding(self, key: str, given_under: int) -> bool:
        return self.read(key) is None or self.redefined.get(key, 0) > given_under

    def as_json(self) -> dict[str, Any]:
        return orjson.loads(orjson.dumps(asdict(self)))

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Codebook":
        """From stored content. Rule files go through `codebook_from_draft`."""
        return cls(
            labels=tuple(
                Label(**{**label, "examples": tuple(label["examples"])}) for label in content["labels"]
            ),
            target=tuple(content["target"]),
            target_name=content["target_name"],
            instructions=content["instructions"],
            kind=content.get("kind") or _implied_kind(content),
            retired={key: Retired(**value) for key, value in content["retired"].items()},
            redefined=content["redefined"],
            counts_redefined=content.get("counts_redefined", True),
        )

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
        if self.kind not in KINDS:
            found.append(Problem(_("“kind” is one of: %(kinds)s."), {"kinds": ", ".join(KINDS)}))
        if not self.target:
            found.append(Problem(_("Choose the target: the labels that should be sent to review.")))
        if unknown := [key for key in self.target if key not in self.by_key]:
            values = {"unknown": ", ".join(unknown), "known": ", ".join(x.name for x in self.labels)}
            found.append(Problem(_("The target names %(unknown)s, but the labels are %(known)s."), values))
        return found


def _text(value: object) -> str:
    if not isinstance(value, str | int) or "\x00" in str(value):
        raise TypeError
    return str(value).encode().decode().replace("\r\n", "\n").strip()  # a lone surrogate cannot be stored


def _items(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise TypeError
    return list(value)


def codebook_from_draft(draft: Any, *, file: str = "") -> Codebook:
    """A first rule from the content of a rule file, in which only label names and the target are required."""
    try:
        labels = tuple(
            Label(
                key=_text(item["name"]),
                name=_text(item["name"]),
                group=_text(item.get("group") or item["name"]),
                definition=_text(item.get("definition", "")),
                examples=tuple(map(_text, _items(item.get("examples", [])))),
            )
            for item in _items(draft["labels"])
        )
        keys = {label.name.casefold(): label.key for label in labels}
        target = (keys.get(name.casefold(), name) for name in map(_text, _items(draft.get("target", []))))
        codebook = Codebook(
            labels=labels,
            target=tuple(dict.fromkeys(target)),
            target_name=_text(draft.get("target_name", "")),
            instructions=_text(draft.get("instructions", "")),
            kind=_text(draft.get("kind", ONE)),
        )
    except (KeyError, TypeError, AttributeError, UnicodeError):
        shape = _(
            "A rule file holds “labels”, a list of objects with a “name”, and “target”, a list of names."
        )
        raise refusal(shape, file) from None
    if problems := codebook.problems():
        raise BadFile(Problem(problem.message, problem.values, file) for problem in problems)
    return codebook


def read_draft(path: Path) -> Any:
    try:
        return orjson.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        unreadable = _("This rule file cannot be read as JSON: %(cause)s")
        raise refusal(unreadable, path.name, cause=error) from None


def read_rule_file(path: Path) -> Codebook:
    return codebook_from_draft(read_draft(path), file=path.name)
