"""Folding for search: case and accents make no difference."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

SAMPLE_LENGTH, MOST_REPLACED = 20_000, 12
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


def fold_all(texts: Sequence[str]) -> list[str]:
    """As `fold` of each, but quicker: the commonest accented letters are replaced in all texts at once.

    There is at least one text, and none holds a NUL.
    """
    joined = "\0".join(texts)
    for character, _uses in Counter(NON_ASCII.findall(joined, 0, SAMPLE_LENGTH)).most_common(MOST_REPLACED):
        if (plain := _fold_character(character)).isascii():
            joined = joined.replace(character, plain)
    return [text.lower() if text.isascii() else fold(text) for text in joined.split("\0")]
