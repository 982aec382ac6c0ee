"""Finding sentences by words in their text, or by part of their record id."""

import re
from itertools import product

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.lookups import Exact

from annotations.formats.folding import fold
from annotations.models import Corpus, Sentence, Summary
from annotations.models.database import without_index
from annotations.models.search_index import candidates
from annotations.queries.visible import published

MOST_WORDS, LONGEST_SEARCH = 30, 5000
TRIGRAM = 3


def in_any_case(column: str, part: str) -> Q:
    """SQLite's LIKE knows the case of ASCII letters only."""
    if part.isascii() or connection.vendor != "sqlite":
        return Q((f"{column}__icontains", part))
    return Q((f"{column}__iregex", re.escape(part)))


def _named_by(corpus: Corpus, text: str) -> QuerySet[Sentence, int]:
    """The ids of those whose record id holds the text, or is it, where it is too short for the index."""
    sentences = Sentence.objects.values_list("id", flat=True)
    if len(text) < TRIGRAM:
        spellings = map("".join, product(*({each, each.lower(), each.upper()} for each in text)))
        return sentences.filter(corpus=corpus, record_id__in=set(spellings))
    its_own = Exact(without_index("corpus"), corpus.pk)
    return sentences.filter(
        candidates([text], column="record_id", id_in="id"), in_any_case("record_id", text), its_own
    )


def _is_in_most_ids(corpus: Corpus, text: str) -> bool:
    """Going by the first and a middle one. The index would list them all, where a walk soon fills a page."""
    sentences, start = published(corpus).order_by("id").values_list("id", "record_id"), 0
    for _ in range(2):
        pk, record_id = sentences.filter(id__gte=start).first() or (0, "")
        if text.lower() not in record_id.lower():
            return False
        start = (pk + corpus.last_sentence) // 2
    return True


def search(corpus: Corpus, text: str) -> Q:
    words = fold(text[:LONGEST_SEARCH]).split()[:MOST_WORDS]
    if not words:
        return Q()
    has_words = Q(candidates(words), *(Q(sentence__folded__contains=word) for word in words))
    part = text[:LONGEST_SEARCH].strip()
    if len(part) >= TRIGRAM and _is_in_most_ids(corpus, part):
        return in_any_case("sentence__record_id", part) | has_words
    # Looked up first, so that the usual search has no "or" to keep the database from its index.
    named = _named_by(corpus, part)
    if not named.exists():
        return has_words
    worded = Summary.objects.filter(has_words, corpus=corpus, question=0).values_list("sentence", flat=True)
    return Q(sentence__in=worded.union(named, all=True))
