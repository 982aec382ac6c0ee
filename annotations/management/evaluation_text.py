"""A model's figures as commands print them."""

from annotations.queries.classifiers.evaluation import Evaluation, LockedTest
from annotations.queries.numbers import fixed, number
from annotations.queries.wording import MEASURE_NAMES
from annotations.stats.confusion import Table


def _figure(value: float | None) -> str:
    return "undefined" if value is None else fixed(value, 4)


def _cells(table: Table) -> str:
    return f"TP {table.tp}, FP {table.fp}, FN {table.fn}, TN {table.tn}"


def measure_lines(evaluation: Evaluation) -> list[str]:
    return [f"{MEASURE_NAMES[name]}: {_figure(value)}" for name, value in evaluation.measures.items()]


def lock_lines(test: LockedTest) -> list[str]:
    lock = test.lock
    lines = [
        f"Test result of the model {lock.model.full_name}, locked at entry {lock.entry} "
        f"with threshold {number(lock.threshold)} and rule {lock.rule_version}:",
        _cells(test.then.table),
        *(f"{MEASURE_NAMES[name]}: {_figure(then)}" for name, then, _now in test.measures),
    ]
    if test.moved:
        lines += [
            "The same predictions and threshold, after later changes:",
            _cells(test.now.confusion.table),
            *measure_lines(test.now),
        ]
    return lines
