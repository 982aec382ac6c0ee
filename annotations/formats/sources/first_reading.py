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
    chosen = max(earlier, key=lambda each: len(each.known_among(start.header)), default=None)
    known = chosen.known_among(start.header) if chosen else set()
    new = {name: [row[at] for row in start.rows] for at, name in enumerate(start.header) if name not in known}
    ticked = tick_questions(new) if start.source == "table" else []
    if ticked:  # the other columns are judged without them
        start = preview(path, name=path.name, mapping=replace(given, others=ticked))
        start = replace(start, mapping=replace(start.mapping, others=[]))
    mapping = carried_over(chosen, start.mapping, start.header) if chosen and known else start.mapping
    if ticked:
        mapping = with_questions(mapping, ticked, usual)
        # A column of coders' names is looked for only once there are answers for it.
        mapping = preview(path, name=path.name, mapping=replace(mapping, coder=mapping.coder or None)).mapping
    start = replace(start, mapping=mapping)
    return replace(start, doubts=_doubts_about(start, set(new)))
