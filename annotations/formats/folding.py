"""Folding for search: case and accents make no difference."""

import re
import unicodedata
from functools import lru_cache

NON_ASCII = re.compile(r"[^\x00-\x7f]")
# Unicode gives these no decomposition, yet people type them without the stroke or the curl.
PLAIN_FORMS = str.maketrans(
    {"đ": "d", "ð": "d", "ł": "l", "ø": "o", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'"}
)


@lru_cache(maxsize=65536)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in parts if not unicodedata.combining(part)).translate(PLAIN_FORMS)


def fold(text: str) -> str:
    return NON_ASCII.sub(lambda match: _fold_character(match[0]), text).lower()
