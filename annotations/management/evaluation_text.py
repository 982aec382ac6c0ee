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
    threshold = f"threshold {number(lock.threshold)} and " if test.has_table else ""
    lines = [
        f"Test result of the model {lock.model.full_name}, locked at entry {lock.entry} "
        f"with {threshold}rule {lock.rule_version}:",
        *([_cells(test.then.table)] if test.has_table else []),
        *(f"{MEASURE_NAMES[name]}: {_figure(then)}" for name, then, _now in test.measures),
    ]
    if test.moved:
        lines += [
            f"The same predictions{' and threshold' if test.has_table else ''}, after later changes:",
            *([_cells(test.now.confusion.table)] if test.has_table else []),
            *measure_lines(test.now),
        ]
    return lines
