"""Whether several files are parts of one table, or each is one coder's work on the same sentences."""

from dataclasses import replace

from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.proposal import is_any_label, propose_mapping
from annotations.formats.tables.table import Table
from annotations.problems import Problem, gettext_noop

MAY_BE_CODERS = gettext_noop(
    "Sentences that are in more than one of the files: %(count)s. Say whether each file is one coder’s."
)


def _sentences(table: Table, mapping: ColumnMapping) -> set[int]:
    """By their ids if they have any, since a spreadsheet may have damaged the text."""
    position = table.column(mapping.id or mapping.text or table.header[0])
    return {hash(cells[position].strip()) for _line, cells in table.read_ahead()}


def with_coders_by_file(parts: list[Table], given: ColumnMapping) -> tuple[ColumnMapping, list[Problem]]:
    """Settles `coder_per_file`. It is so if the files name no coders, and label mostly the same sentences."""
    if given.coder_per_file is not None:
        return given, []
    first = propose_mapping(parts[0], given).mapping
    has_labels = first.label or first.ticks or (not given.reference and is_any_label(first.reference or ""))
    if first.coder or first.coders or not has_labels:
        return replace(given, coder_per_file=False), []
    sentences = [_sentences(part, first) for part in parts]
    seen, repeated = set[int](), set[int]()
    for own in sentences:
        repeated |= seen & own
        seen |= own
    shared = len(repeated)
    is_likely = 2 * shared > min(map(len, sentences))
    doubt = Problem(MAY_BE_CODERS, {"count": shared}, flag="--coder-per-file or --no-coder-per-file")
    return replace(given, coder_per_file=is_likely), [doubt] if shared and not is_likely else []
