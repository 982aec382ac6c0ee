"""Cells that list several labels."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Sequence

import orjson

from annotations.codebook.question import NONE_OF_THESE_NAME, names_in, written_answer
from annotations.formats.dataset import Dataset, Record
from annotations.formats.sources.label_names import answer_uses, label_key, rename_answers, unify_labels
from annotations.problems import Problem, gettext_noop, refusal

SEPARATORS = "|;#,"  # from the surest to the likeliest to be part of a name
SEVERAL_LABELS = gettext_noop("“%(value)s” holds several labels, but this question takes only one.")

is_list = re.compile(
    r"""\[\s*(?:["'{].*|[-0-9., ]+,[-0-9., ]+)?\]|\{\s*"choices"\s*:.*\}""", re.DOTALL
).fullmatch
_is_grouped_number = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+").fullmatch


def literal_in(cell: str) -> object:
    """A value as JSON or Python writes it, or None."""
    try:
        return orjson.loads(cell)
    except ValueError:
        try:
            return ast.literal_eval(cell)
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return None


def items_in(cell: str) -> list[str] | None:
    """Of a list as JSON, Python or Label Studio writes it. None unless it is one of different labels."""
    value = literal_in(cell)
    items = value.get("choices") if isinstance(value, dict) else value
    if not isinstance(items, list) or not all(isinstance(item, str | int | float) for item in items):
        return None
    names = [name for item in items if (name := str(item).strip())]
    is_plain = all(name.isprintable() and "|" not in name for name in names)
    return names if is_plain and len(set(map(label_key, names))) == len(names) else None


def possible_parts(answer: str) -> list[str]:
    return re.split(f"[{SEPARATORS}]", answer)


def _parts(answer: str, separator: str) -> list[str]:
    if _is_grouped_number(answer):
        return [answer]
    return [part.strip() for part in answer.split(separator) if part.strip()] or [answer]


def _split(dataset: Dataset, separator: str, known: Sequence[str]) -> None:
    whole = set(map(label_key, known))
    lists = {
        answer: answer if label_key(answer) in whole else written_answer(_parts(answer, separator))
        for answer in dataset.label_names
    }
    rename_answers(dataset.records, lists)
    dataset.has_lists = True
    dataset.label_names = unify_labels(dataset.records, known, are_lists=True)


def _joined(answers: Collection[str], separator: str, known: Sequence[str]) -> str | None:
    """“anger, fear” is two labels if each is also used alone, or if there is a “fear, anger” too."""
    named = set(map(label_key, known))
    alone = named.union(map(label_key, answers))
    parts = {
        answer: frozenset(map(label_key, _parts(answer, separator)))
        for answer in answers
        if separator in answer and label_key(answer) not in named
    }
    orders = Counter(parts.values())
    return next(
        (name for name, keys in parts.items() if len(keys) > 1 and (keys <= alone or orders[keys] > 1)), None
    )


def split_evident_lists(dataset: Dataset, known: Sequence[str]) -> None:
    """`known` labels stay whole."""
    for separator in "" if dataset.has_lists else SEPARATORS:
        if example := _joined(dataset.label_names, separator, known):
            message = gettext_noop("Cells such as “%(value)s” were read as lists of labels.")
            file, line = dataset.files[0].name, dataset.first_line_with(example)
            dataset.notes.append(Problem(message, {"value": example}, file, line, flag="--kind"))
            _split(dataset, separator, known)
            return


def take_as_several(dataset: Dataset, known: Sequence[str]) -> None:
    """For a question that takes several labels, where any of the separators parts them."""
    if not dataset.has_lists:
        whole = set(map(label_key, known))
        unknown = [name for name in dataset.label_names if label_key(name) not in whole]
        used = (each for each in SEPARATORS if any(len(_parts(name, each)) > 1 for name in unknown))
        _split(dataset, next(used, SEPARATORS[0]), known)


def _without_empty_lists(record: Record) -> Record:
    given = tuple(pair for pair in record.labels if pair[1] != NONE_OF_THESE_NAME)
    return record._replace(
        labels=given,
        unlabelled=tuple(sorted({*record.unlabelled, *dict(record.labels)}.difference(dict(given)))),
        reference="" if record.reference == NONE_OF_THESE_NAME else record.reference,
    )


def take_as_one(dataset: Dataset, *, has_condition: bool) -> None:
    """For a question that takes one label: a longer list is refused, and an empty one is no answer."""
    if not dataset.has_lists:
        return
    file = dataset.files[0].name
    if several := [answer for answer in dataset.label_names if len(names_in(answer)) > 1]:
        line, answer = min((dataset.first_line_with(answer) or 0, answer) for answer in several)
        raise refusal(SEVERAL_LABELS, file, line, value=answer)
    if NONE_OF_THESE_NAME in dataset.label_names:
        message = gettext_noop(
            "Answers to “%(question)s” with no label chosen, which count as unanswered because it takes "
            "one label: %(count)s."
        )
        if not has_condition:  # under one, this is how a file says "not asked"
            values = {"question": dataset.question, "count": answer_uses(dataset.records)[NONE_OF_THESE_NAME]}
            dataset.notes.append(Problem(message, values, file))
        for span in dataset.records.spans():
            dataset.records[span] = list(map(_without_empty_lists, dataset.records[span]))
        dataset.label_names.remove(NONE_OF_THESE_NAME)
    dataset.has_lists = False
