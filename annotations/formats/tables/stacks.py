"""Several files, or a workbook's sheets, as one table with a column that says where each row is from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath

from annotations import limits
from annotations.formats.sources.columns import ID_NAMES, TEXT_NAMES, column_key
from annotations.formats.tables.table import NO_ROWS, ONE_SHEET, Row, Table, open_table
from annotations.problems import BadFile, LineOf, Problem, gettext_noop, refusal

ORIGIN = "(file or sheet)"


def _keys(table: Table) -> list[tuple[str, int]]:
    """Columns of one name stay apart."""
    keys = list(map(column_key, table.header))
    return [(key, keys[:position].count(key)) for position, key in enumerate(keys)]


def _rows(stack: Table, parts: dict[str, Table], columns: list[tuple[str, int]]) -> Iterator[Row]:
    count = 0
    for origin, part in parts.items():
        own = {key: position for position, key in enumerate(_keys(part))}
        positions = [own.get(key) for key in columns]
        for line, cells in part.rows:
            if (count := count + 1) > limits.MOST_ROWS:
                raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, stack.name)
            yield LineOf(part.name, line), [*("" if at is None else cells[at] for at in positions), origin]
        part.problems.refuse_if_any()
        stack.notes += [note for note in part.notes if note not in stack.notes]


def stacked(parts: dict[str, Table]) -> Table:
    """`parts` are by what the added column is to say of their rows."""
    names: dict[tuple[str, int], str] = {}
    for part in parts.values():
        if not part.peek(1):
            part.problems.refuse_if_any()
            raise refusal(NO_ROWS, part.name)
        names |= {key: name for key, name in zip(_keys(part), part.header, strict=True) if key not in names}
    name = ", ".join(part.name for part in parts.values())
    if len(names) > limits.MOST_COLUMNS:
        raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name)
    stack = Table(name, header=[*names.values(), ORIGIN], parts=list(parts.values()))
    stack.rows = _rows(stack, parts, list(names))
    return stack


def _sheets_like(first: Table, path: Path, opened: ExitStack) -> dict[str, Table]:
    """Those with the same text and id columns. Others hold instructions and the like."""
    needed = (TEXT_NAMES | ID_NAMES).intersection(map(column_key, first.header)) or first.header[:1]
    found: dict[str, Table] = {}
    for name in first.sheets:
        try:
            sheet = opened.enter_context(open_table(path, name=f"{first.name}/{name}", sheet=name))
        except BadFile as error:
            if error.problems[0].message != NO_ROWS:
                raise
        else:
            sheet.notes = [note for note in sheet.notes if note.message != ONE_SHEET]
            found |= {name: sheet} if sheet.has(*needed) and sheet.peek(1) else {}
    return found


@contextmanager
def open_parts(
    files: Sequence[tuple[Path, str]], *, encoding: str | None, sheet: str, every_sheet: bool
) -> Iterator[dict[str, Table]]:
    """By the name of each file without its ending, or of each sheet of an only file. `files` have names."""
    names = [PurePath(name).stem for _path, name in files]
    commonest, uses = Counter(map(column_key, names)).most_common(1)[0]
    if uses > 1:
        raise refusal(gettext_noop("Two files are named “%(name)s”. Rename one."), "", name=commonest)
    with ExitStack() as opened:
        tables = [
            opened.enter_context(open_table(path, name=name, encoding=encoding, sheet=sheet))
            for path, name in files
        ]
        parts, first = dict(zip(names, tables, strict=True)), tables[0]
        if every_sheet and len(files) == 1 and len(first.sheets) > 1:
            sheets = _sheets_like(first, files[0][0], opened)
            if len(sheets) > 1:
                parts = {sheet: sheets[sheet]} if sheet else sheets
                if left_out := [name for name in first.sheets if name not in parts]:
                    message = gettext_noop("These sheets were not read: %(sheets)s.")
                    note = Problem(message, {"sheets": ", ".join(left_out)}, first.name)
                    next(iter(parts.values())).notes.append(note)
        yield parts
