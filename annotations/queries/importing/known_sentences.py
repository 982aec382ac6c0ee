"""Which of a corpus's sentences the rows of a file without ids are."""

from collections import defaultdict, deque
from collections.abc import Callable

from annotations.formats.dataset import Dataset, Record
from annotations.models import Corpus, Sentence

# What a row and a stored sentence with its text must share, from the surest sign to the weakest.
_SIGNS: list[tuple[Callable[[Record], object], Callable[[Record], object]]] = [
    (lambda row: row.record_id, lambda stored: stored.record_id),
    (lambda row: (row.document, row.split), lambda stored: (stored.document, stored.split)),
    (lambda row: row.document, lambda stored: stored.document),
    # One version of the file has no documents.
    (lambda row: "", lambda stored: stored.document),
    (lambda row: row.document, lambda stored: ""),
]


def _text(record: Record) -> str:
    return record.text.replace("\r\n", "\n")


def adopt_known_ids(dataset: Dataset, corpus: Corpus) -> None:
    """Without ids, a sentence is its text and its document. Rows that are alike in both pair off in order."""
    if not (dataset.has_generated_ids and corpus.last_sentence):
        return
    records = dataset.records
    texts = set(map(_text, records))
    published = Sentence.objects.filter(corpus=corpus, id__lte=corpus.last_sentence).order_by("id")
    rows = published.values_list("record_id", "text", "document", "split").iterator()
    free = {stored.record_id: stored for row in rows if _text(stored := Record(*row)) in texts}
    unmatched = list(range(len(records)))
    for of_row, of_stored in _SIGNS:
        alike: dict[object, deque[Record]] = defaultdict(deque)
        for stored in free.values():
            alike[_text(stored), of_stored(stored)].append(stored)
        waiting, unmatched = unmatched, []
        for index in waiting:
            record = records[index]
            if candidates := alike.get((_text(record), of_row(record))):
                stored = free.pop(candidates.popleft().record_id)
                records[index] = record._replace(record_id=stored.record_id, text=stored.text)
            else:
                unmatched.append(index)
