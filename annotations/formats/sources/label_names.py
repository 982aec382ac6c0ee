"""One spelling for each label, their order, and the likely target among them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING

from annotations.codebook.question import names_in, written_answer
from annotations.formats.spool import Spool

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


def answer_uses(records: Spool["Record"]) -> Counter[str]:
    uses = Counter(records.column("reference"))
    uses.update(map(itemgetter(1), chain.from_iterable(records.column("labels"))))
    del uses[""]
    return uses


def rename_answers(records: Spool["Record"], new: Mapping[str, str]) -> None:
    """`new` has every answer in use."""
    if any(name != answer for answer, name in new.items()):
        renamed = lru_cache(20_000)(lambda labels: tuple((coder, new[label]) for coder, label in labels))
        records.replace("labels", map(renamed, records.column("labels")))
        records.replace("reference", (new.get(name, "") for name in records.column("reference")))


def unify_labels(
    records: Spool["Record"], known: Sequence[str] = (), *, are_lists: bool = False
) -> list[str]:
    """Respells each label in `records` in its known or else its commonest way. Returns the answers in use."""
    answers = answer_uses(records)
    parts = {answer: names_in(answer) if are_lists else [answer] for answer in answers}
    uses: Counter[str] = Counter()
    for answer, count in answers.items():
        uses.update(dict.fromkeys(parts[answer], count))
    chosen: dict[str, str] = {}
    for name in (*known, *sorted(uses, key=lambda name: -uses[name])):
        whole = name not in known and not _MAY_BE_THOUSANDS.fullmatch(name) and _WHOLE_NUMBER.fullmatch(name)
        chosen.setdefault(label_key(name), whole[1] if whole else name)
    spelling = {name: name if name in known else chosen[label_key(name)] for name in uses}
    respelt = {
        answer: written_answer(in_natural_order({spelling[name] for name in names}))
        for answer, names in parts.items()
    }
    rename_answers(records, respelt)
    return in_natural_order(set(respelt.values()))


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
