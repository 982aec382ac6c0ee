"""One spelling for each label, their order, and the likely target among them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annotations.formats.dataset import Record

# How R, pandas, databases and spreadsheets write an empty cell.
MISSING_WORDS = frozenset({"na", "nan", "null", "#n/a"})

# pandas writes 1 as 1.0 in any column that has an empty cell.
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]+)[.,]0+")
_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
# 1,000 and 1.000 are a thousand in one country and one in the next, so they stay as they were written.
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+")
_TARGET_WORDS = re.compile(r"neg|negative|negativ(?:an|na|no)|toxic|hate|hateful|offensive|abusive|spam")
_DENIALS = frozenset({"no", "non", "not", "ne", "nije"})


def label_key(name: str) -> str:
    """Equal for all spellings of one label."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("−", "-").split())
    key = key.removesuffix(".") or key
    if _MAY_BE_THOUSANDS.fullmatch(key):
        return key.removeprefix("+")
    if not _NUMBER.fullmatch(key):
        return key
    # Other zeros stay, since a question's 1.10 is not its 1.1.
    whole = _WHOLE_NUMBER.fullmatch(key)
    key = (whole[1] if whole else key).removeprefix("+").replace(",", ".")
    return "0" if key == "-0" else key


def missing_keys(named_labels: Iterable[str] = (), also: Iterable[str] = ()) -> set[str]:
    """The `label_key` of each value that means "no label"."""
    return {"", *MISSING_WORDS.difference(map(label_key, named_labels)), *map(label_key, also)}


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Numbers by value, then words, with "class 2" before "class 10"."""

    def position(name: str) -> tuple[bool, float, str]:
        key = label_key(name)
        if _MAY_BE_THOUSANDS.fullmatch(key) and ("," in key or key.endswith(".000")):
            return False, float(re.sub("[.,]", "", key)), key
        if _NUMBER.fullmatch(key):
            return False, float(key), key
        return True, 0, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), key)

    return sorted(names, key=position)


def unify_labels(records: list["Record"], known: Sequence[str] = ()) -> list[str]:
    """Respells each label in `records` in its known or else its commonest way. Returns those in use."""
    uses = Counter(map(attrgetter("reference"), records))
    combinations = Counter(map(attrgetter("labels"), records))
    for labels, count in combinations.items():
        for _, label in labels:
            uses[label] += count
    del uses[""]
    chosen: dict[str, str] = {}
    for name in (*known, *sorted(uses, key=lambda name: -uses[name])):
        whole = name not in known and not _MAY_BE_THOUSANDS.fullmatch(name) and _WHOLE_NUMBER.fullmatch(name)
        chosen.setdefault(label_key(name), whole[1] if whole else name)
    spelling = {name: name if name in known else chosen[label_key(name)] for name in uses}
    if any(old != new for old, new in spelling.items()):
        respelt = {
            labels: tuple((coder, spelling[label]) for coder, label in labels) for labels in combinations
        }
        for index, record in enumerate(records):
            reference = spelling.get(record.reference, "")
            records[index] = record._replace(labels=respelt[record.labels], reference=reference)
    return in_natural_order(set(spelling.values()))


def propose_target(label_names: Sequence[str]) -> list[str]:
    """The labels that plainly name what a desk would want to review. Empty when none does."""
    by_key = {label_key(name): name for name in label_names}
    for target, others in (
        ("-1", {"0", "1"}),
        ("1", {"0"}),
        ("yes", {"no"}),
        ("true", {"false"}),
        ("da", {"ne"}),
    ):
        if set(by_key) == {target, *others}:
            return [by_key[target]]
    words = {name: set(re.split(r"[\W_]+", key)) for key, name in by_key.items()}
    named = [
        name
        for name in words
        if any(map(_TARGET_WORDS.fullmatch, words[name])) and not words[name] & _DENIALS
    ]
    return named if len(named) < len(words) else []
