"""Carrying choices of columns over to another file, sheet or encoding."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from annotations.formats.sources.columns import column_key
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.sources.proposal import is_any_label

SINGLE_PARTS = ("id", "text", "reference", "coder", "label", "split", "document")


class Chosen(NamedTuple):
    mapping: ColumnMapping
    shown: Sequence[str]  # columns that were on offer; those that the mapping does not name were left out

    def known_among(self, header: Sequence[str]) -> set[str]:
        known = set(map(column_key, (*self.mapping.columns(), *self.mapping.keep, *self.shown)))
        return {name for name in header if column_key(name) in known}


def carried_over(chosen: Chosen, proposed: ColumnMapping, header: Sequence[str]) -> ColumnMapping:
    """A known column keeps its part, also that of being left out. The others are as proposed."""
    earlier, known = chosen.mapping, chosen.known_among(header)
    present = {column_key(name): name for name in header}

    def kept(names: Sequence[str | None]) -> list[str]:
        return [present[column_key(name)] for name in names if name and column_key(name) in present]

    def new(names: Sequence[str | None]) -> list[str]:
        return [name for name in names if name and name not in known]

    parts: dict[str, Any] = {
        part: next(iter(kept([getattr(earlier, part)]) + new([getattr(proposed, part)])), "")
        for part in SINGLE_PARTS
    }
    if earlier.reference and parts["reference"] not in known and is_any_label(parts["reference"]):
        parts["reference"] = ""  # it may be one coder's, and would replace the references
    coders, ticks = kept(earlier.coders or []), kept(earlier.ticks)
    others = [
        QuestionColumns(
            each.question,
            kept(each.coders or []),
            "".join(kept([each.reference])),
            "".join(kept([each.label])),
            kept(each.ticks),
        )
        for each in earlier.others
        if kept(each.answer_columns())
    ]
    if ticks:
        parts["label"] = ""
    elif coders or not (parts["coder"] and (parts["label"] or others)):
        coders += new(proposed.coders or [])
        # Without a column of coders, `label` can only name a question of another tool's project.
        parts |= {"coder": "", "label": "" if proposed.coder else proposed.label}
    return replace(
        proposed,
        **parts,
        question=earlier.question if kept(earlier.answer_columns()) else proposed.question,
        coders=coders,
        ticks=ticks,
        others=others,
        context=kept(earlier.context),
        keep=kept(earlier.keep),
        missing=earlier.missing,
        make_split=earlier.make_split and bool(parts["document"]) and not parts["split"],
    )
