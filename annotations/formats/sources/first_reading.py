"""The columns that the upload page starts from, for a person to check."""

from dataclasses import replace
from pathlib import Path

from annotations.formats.sources.kept_columns import Chosen, carried_over
from annotations.formats.sources.labels import Preview, preview
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.question_columns import tick_questions, with_questions
from annotations.problems import Problem


def _doubts_about(start: Preview, columns: set[str]) -> list[Problem]:
    def is_open(doubt: Problem) -> bool:
        if doubt.flag == "--text":
            return not start.mapping.text
        return not columns.isdisjoint(str(doubt.values["columns"]).split(", "))

    return list(filter(is_open, start.doubts))


def first_reading(path: Path, given: ColumnMapping, earlier: list[Chosen], *, usual: str) -> Preview:
    """Unless `given` names columns, those chosen `earlier` keep their parts and the rest are proposed.

    `usual` is the corpus's question for answers that name none.
    """
    start = preview(path, name=path.name, mapping=given)
    if given.text is not None or start.source == "prigovor":
        return start
    new = set(start.header)
    chosen = max(earlier, key=lambda each: len(each.known_among(start.header)), default=None)
    if chosen and (known := chosen.known_among(start.header)):
        start, new = replace(start, mapping=carried_over(chosen, start.mapping, start.header)), new - known
    cells = {name: [row[at] for row in start.rows] for at, name in enumerate(start.header) if name in new}
    if start.source == "table" and (ticked := tick_questions(cells)):
        mapping = with_questions(start.mapping, ticked, usual)
        # A column of coders' names is looked for only once there are answers for it.
        again = preview(path, name=path.name, mapping=replace(mapping, coder=mapping.coder or None))
        start = replace(start, mapping=again.mapping)
        new -= {column for each in ticked for column in each.ticks}
    return replace(start, doubts=_doubts_about(start, new))
