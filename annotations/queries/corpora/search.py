"""Finding sentences by words in their text, or by their record id."""

import re

from django.db.models import Q

from annotations.formats.folding import fold
from annotations.models import Corpus, Sentence
from annotations.models.search_index import candidates

MOST_WORDS, LONGEST_SEARCH = 30, 5000


def in_any_case(column: str, part: str) -> Q:
    """SQLite's LIKE knows the case of ASCII letters only."""
    return Q((f"{column}__icontains", part) if part.isascii() else (f"{column}__iregex", re.escape(part)))


def search(corpus: Corpus, text: str) -> Q:
    words = fold(text[:LONGEST_SEARCH]).split()[:MOST_WORDS]
    if not words:
        return Q()
    has_words = Q(candidates(words), *(Q(sentence__folded__contains=word) for word in words))
    # Looked up first, so that the usual search has no "or" to keep the database from its index.
    named = list(Sentence.objects.filter(corpus=corpus, record_id=text.strip()).values_list("id", flat=True))
    return has_words | Q(sentence__in=named) if named else has_words
