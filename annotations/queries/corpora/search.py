"""Finding sentences by words in their text, or by part of their record id."""

import re
from itertools import product

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Exact

from annotations.formats.folding import fold
from annotations.models import Corpus, Sentence, Summary
from annotations.models.search_index import candidates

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
    # As a sum, the corpus cannot lead the database into a walk through it.
    its_own = Exact(F("corpus") + 0, corpus.pk)
    return sentences.filter(
        candidates([text], column="record_id", id_in="id"), in_any_case("record_id", text), its_own
    )


def search(corpus: Corpus, text: str) -> Q:
    words = fold(text[:LONGEST_SEARCH]).split()[:MOST_WORDS]
    if not words:
        return Q()
    has_words = Q(candidates(words), *(Q(sentence__folded__contains=word) for word in words))
    # Looked up first, so that the usual search has no "or" to keep the database from its index.
    named = _named_by(corpus, text[:LONGEST_SEARCH].strip())
    if not named.exists():
        return has_words
    worded = Summary.objects.filter(has_words, corpus=corpus, question=0).values_list("sentence", flat=True)
    return Q(sentence__in=worded.union(named, all=True))
