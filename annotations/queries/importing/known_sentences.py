"""Which of a corpus's sentences a file's rows are, where their ids do not say."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal
from itertools import product
from operator import attrgetter

from django.db.models import Q, QuerySet

from annotations.formats.dataset import Dataset, Record
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.records import is_rounded
from annotations.formats.spool import Spool
from annotations.models import Corpus, Sentence
from annotations.models.database import any_of
from annotations.models.sentence import fingerprint, unpack_context
from annotations.problems import Problems, gettext_noop, refusal
from annotations.queries import visible

# What is read from a row, and from a stored sentence with its text. The two must be equal.
Sign = tuple[Callable[[Record], object], Callable[[Record], object]]


def like_any_of(texts: Iterable[str]) -> Q:
    """Keeps the sentences that have one of the texts, and a very few others."""
    return Q(fingerprint__in=any_of(set(map(fingerprint, texts))))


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


def _parts_given(records: Iterable[Record]) -> set[Record]:
    """One stand-in for all records that have the same of the parts that `_signs` looks at."""
    kinds = {(bool(each.document), bool(each.split), bool(each.context)) for each in records}
    return {Record("", "", "?" * one, "?" * two, context=(("?", "?"),) * three) for one, two, three in kinds}


def _with_texts_of(records: Iterable[Record], published: QuerySet[Sentence]) -> Iterator[tuple[int, Record]]:
    """Each with its id."""
    texts = {_lines(record.text) for record in records}
    found = published.filter(like_any_of(texts))
    # Sorted here, since an order by id invites the database to walk through the corpus.
    rows = sorted(found.values_list("id", "record_id", "text", "document", "split", "context"))
    for pk, record_id, text, document, split, context in rows:
        if _lines(text) in texts:
            yield pk, Record(record_id, text, document, split, context=unpack_context(context))


def _adopt_by_content(records: Spool[Record], published: QuerySet[Sentence]) -> None:
    """Without ids, a sentence is its text, context, document and split. Like rows pair off in order."""
    in_file, in_corpus, taken = set[Record](), set[Record](), set[int]()
    may_match = bytearray([True]) * len(records)
    # The first signs are the ids, and the pass that tries them fills the sets that the others depend on.
    for signs in _signs(in_file, in_corpus):
        for span in records.spans():
            if not any(may_match[span]):
                continue
            block, alike, texts = records[span], defaultdict[object, deque[tuple[int, Record]]](deque), set()
            waiting = {at: record for at, record in enumerate(block) if may_match[span.start + at]}
            free = [each for each in _with_texts_of(waiting.values(), published) if each[0] not in taken]
            in_file |= _parts_given(block)
            in_corpus |= _parts_given(stored for _pk, stored in free)
            for pk, stored in free:
                texts.add(text := _lines(stored.text))
                alike[text, *(of_stored(stored) for _, of_stored in signs)].append((pk, stored))
            for at, record in waiting.items():
                candidates = alike.get(
                    (text := _lines(record.text), *(of_row(record) for of_row, _ in signs))
                )
                may_match[span.start + at] = text in texts and not candidates
                if candidates:
                    pk, stored = candidates.popleft()
                    taken.add(pk)
                    block[at] = record._replace(record_id=stored.record_id, text=stored.text)
            if free:
                records[span] = block


def _rounds_to(whole: str, rounded: str) -> bool:
    digits, power = rounded.replace(",", ".").upper().split("E+")
    if not (whole.isascii() and whole.isdecimal() and len(power) < 4):
        return False
    shown = Decimal(digits)
    return abs(Decimal(whole).scaleb(-int(power)) - shown) * 2 <= Decimal(10) ** -len(digits[2:])


def _adopt_rounded_ids(records: Spool[Record], published: QuerySet[Sentence]) -> None:
    """A sentence that came with an id that a spreadsheet had rounded is the same under its whole id."""
    if not any(map(str.isdecimal, records.column("record_id"))):
        return
    taken = set(filter(is_rounded, records.column("record_id")))
    for span in records.spans():
        block = records[span]
        found = _with_texts_of(block, published.filter(record_id__contains="+"))
        rounded = {each.text: each.record_id for _pk, each in found if is_rounded(each.record_id)}
        for at, record in enumerate(block):
            stored = rounded.get(record.text)
            is_same = stored and stored not in taken and _rounds_to(record.record_id, stored)
            if stored and is_same and not published.filter(record_id=record.record_id).exists():
                block[at] = record._replace(record_id=stored)
                taken.add(stored)
        if rounded:
            records[span] = block


def _refuse_unknown_ids(dataset: Dataset, published: QuerySet[Sentence]) -> None:
    """For a file of ids and labels alone."""
    problems = Problems(dataset.files[0].name)
    message = gettext_noop("The corpus has no sentence with the id “%(id)s”, and no text was read for it.")
    for span in dataset.records.spans():
        lines = {record.record_id: record.line for record in dataset.records[span]}
        known = set(published.filter(record_id__in=any_of(lines)).values_list("record_id", flat=True))
        for record_id, line in lines.items():
            if record_id not in known:
                problems.add(message, line, flag="--text", id=record_id)
    problems.refuse_if_any()


def refuse_without_texts(dataset: Dataset, corpus: Corpus) -> None:
    if not (dataset.has_texts or (corpus.head and visible.published(corpus).exists())):
        message = gettext_noop(
            "Choose the column that holds the text. Ids and labels alone can only be added to a corpus that "
            "has these sentences."
        )
        raise refusal(message, dataset.files[0].name, flag="--text, or --corpus")


def has_known_ids(dataset: Dataset, corpus: Corpus) -> bool:
    records, published = dataset.records, visible.published(corpus)
    return any(
        published.filter(record_id__in=any_of([record.record_id for record in records[span]])).exists()
        for span in records.spans()
    )


def adopt_known_ids(dataset: Dataset, corpus: Corpus) -> None:
    if corpus.last_sentence:
        published = visible.published(corpus)
        adopt = _adopt_by_content if dataset.has_generated_ids else _adopt_rounded_ids
        if dataset.has_texts:
            adopt(dataset.records, published)
        else:
            _refuse_unknown_ids(dataset, published)
