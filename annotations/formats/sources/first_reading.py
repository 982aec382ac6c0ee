"""The columns that the upload page starts from, for a person to check."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from annotations.formats.sources.kept_columns import Chosen, carried_over
from annotations.formats.sources.labels import Preview, preview
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.proposal import is_any_label
from annotations.formats.sources.question_columns import tick_questions, with_questions
from annotations.problems import Problem


def _doubts_about(start: Preview, columns: set[str]) -> list[Problem]:
    def is_open(doubt: Problem) -> bool:
        if doubt.flag == "--text":
            return not start.mapping.text
        named = str(doubt.values.get("columns", ""))
        return not (named and columns.isdisjoint(named.split(", ")))

    return list(filter(is_open, start.doubts))


def first_reading(
    paths: Sequence[Path], given: ColumnMapping, earlier: list[Chosen], *, usual: str
) -> Preview:
    """Unless `given` names columns, those chosen `earlier` keep their parts and the rest are proposed.

    `usual` is the corpus's question for answers that name none.
    """

    def read(mapping: ColumnMapping) -> Preview:
        return preview(paths[0], name=paths[0].name, mapping=mapping, further=paths[1:])

    start = read(given)
    if given.text is not None or start.source == "prigovor":
        return start
    is_unsigned = not (start.mapping.coder or start.mapping.coders) and is_any_label(
        start.mapping.reference or ""
    )
    if given.coder_per_file is None and is_unsigned and any(each.mapping.coder_per_file for each in earlier):
        start = read(given := replace(given, coder_per_file=True))
    earlier = [
        each for each in earlier if bool(each.mapping.coder_per_file) == bool(start.mapping.coder_per_file)
    ]
    chosen = max(earlier, key=lambda each: len(each.known_among(start.header)), default=None)
    known = chosen.known_among(start.header) if chosen else set()
    new = {name: [row[at] for row in start.rows] for at, name in enumerate(start.header) if name not in known}
    ticked = tick_questions(new) if start.source == "table" else []
    if ticked:  # the other columns are judged without them
        start = read(replace(given, others=ticked))
        start = replace(start, mapping=replace(start.mapping, others=[]))
    mapping = carried_over(chosen, start.mapping, start.header) if chosen and known else start.mapping
    if ticked:
        mapping = with_questions(mapping, ticked, usual)
        # A column of coders' names is looked for only once there are answers for it.
        mapping = read(replace(mapping, coder=mapping.coder or None)).mapping
    start = replace(start, mapping=mapping)
    return replace(start, doubts=_doubts_about(start, set(new)))
