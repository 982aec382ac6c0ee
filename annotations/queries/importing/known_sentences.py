"""Which of a corpus's sentences a file's rows are, where their ids do not say."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from itertools import product
from operator import attrgetter

from django.db.models import QuerySet

from annotations.formats.dataset import Dataset, Record
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.records import is_rounded
from annotations.models import Corpus, Sentence
from annotations.models.database import any_of
from annotations.models.sentence import unpack_context
from annotations.problems import Problems, gettext_noop, refusal
from annotations.queries import visible

IDS_PER_QUERY = 4000

# What is read from a row, and from a stored sentence with its text. The two must be equal.
Sign = tuple[Callable[[Record], object], Callable[[Record], object]]


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n")


def _nothing(_record: Record) -> str:
    return ""


def _context(record: Record) -> object:
    return frozenset((column_key(name), _lines(text)) for name, text in record.context) or ""


def _signs(rows: Collection[Record], stored: Collection[Record]) -> Iterator[tuple[Sign, ...]]:
    """From the surest to the weakest. Two sides may differ only in what one of them lacks."""
    yield ((attrgetter("record_id"), attrgetter("record_id")),)

    def ways(part: Callable[[Record], object], lack: Callable[[Iterator[bool]], bool]) -> Iterator[Sign]:
        yield part, part
        if lack(not part(each) for each in rows) and any(map(part, stored)):
            yield part, _nothing
        if lack(not part(each) for each in stored) and any(map(part, rows)):
            yield _nothing, part

    # Where other sentences have a context, having none sets a sentence apart.
    yield from product(ways(_context, all), ways(attrgetter("document"), any), ways(attrgetter("split"), any))


def _adopt_by_content(records: list[Record], published: QuerySet[Sentence]) -> None:
    """Without ids, a sentence is its text, context, document and split. Like rows pair off in order."""
    texts = {_lines(record.text) for record in records}
    rows = published.values_list("record_id", "text", "document", "split", "context").iterator()
    free = {
        row[0]: Record(*row[:4], context=tuple(unpack_context(row[4])))
        for row in rows
        if _lines(row[1]) in texts
    }
    unmatched = list(range(len(records)))
    for signs in _signs(records, list(free.values())):
        if not (free and unmatched):
            return
        alike: dict[object, deque[Record]] = defaultdict(deque)
        for stored in free.values():
            alike[_lines(stored.text), *(of_stored(stored) for _, of_stored in signs)].append(stored)
        waiting, unmatched = unmatched, []
        for index in waiting:
            record = records[index]
            if candidates := alike.get((_lines(record.text), *(of_row(record) for of_row, _ in signs))):
                stored = free.pop(candidates.popleft().record_id)
                records[index] = record._replace(record_id=stored.record_id, text=stored.text)
            else:
                unmatched.append(index)


def _rounds_to(whole: str, rounded: str) -> bool:
    digits, power = rounded.replace(",", ".").upper().split("E+")
    if not (whole.isascii() and whole.isdecimal() and len(power) < 4):
        return False
    shown = Decimal(digits)
    return abs(Decimal(whole).scaleb(-int(power)) - shown) * 2 <= Decimal(10) ** -len(digits[2:])


def _adopt_rounded_ids(records: list[Record], published: QuerySet[Sentence]) -> None:
    """A sentence that came with an id that a spreadsheet had rounded is the same under its whole id."""
    found = published.filter(record_id__contains="+").values_list("text", "record_id")
    rounded = {text: record_id for text, record_id in found if is_rounded(record_id)}
    taken = {record.record_id for record in records} if rounded else set()
    for index, record in enumerate(records if rounded else ()):
        stored = rounded.get(record.text)
        is_same = stored and stored not in taken and _rounds_to(record.record_id, stored)
        if stored and is_same and not published.filter(record_id=record.record_id).exists():
            records[index] = record._replace(record_id=stored)
            taken.add(stored)


def _adopt_texts(dataset: Dataset, published: QuerySet[Sentence]) -> None:
    """For a file of ids and labels alone."""
    records, problems = dataset.records, Problems(dataset.files[0].name)
    message = gettext_noop("The corpus has no sentence with the id “%(id)s”, and no text was read for it.")
    for start in range(0, len(records), IDS_PER_QUERY):
        step = records[start : start + IDS_PER_QUERY]
        known = published.filter(record_id__in=any_of([record.record_id for record in step]))
        texts = dict(known.order_by().values_list("record_id", "text"))
        for index, record in enumerate(step, start):
            if record.record_id in texts:
                records[index] = record._replace(text=texts[record.record_id])
            else:
                problems.add(message, record.line, flag="--text", id=record.record_id)
    problems.refuse_if_any()


def refuse_without_texts(dataset: Dataset, corpus: Corpus) -> None:
    if not (dataset.has_texts or (corpus.head and visible.published(corpus).exists())):
        message = gettext_noop(
            "Choose the column that holds the text. Ids and labels alone can only be added to a corpus that "
            "has these sentences."
        )
        raise refusal(message, dataset.files[0].name, flag="--text, or --corpus")


def adopt_known_ids(dataset: Dataset, corpus: Corpus) -> None:
    if corpus.last_sentence:
        published = visible.published(corpus).order_by("id")
        adopt = _adopt_by_content if dataset.has_generated_ids else _adopt_rounded_ids
        if dataset.has_texts:
            adopt(dataset.records, published)
        else:
            _adopt_texts(dataset, published)
