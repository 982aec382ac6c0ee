"""How alike two folded texts are, by the words that they share."""

import re
from math import sqrt

# A word counts by its start, so that endings make little difference, and by its length up to there, so that
# "the" counts for less than "parliament". Chinese and Japanese have no spaces, and count in pairs of signs.
STEM_LENGTH = 6
WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")


def stems_of(folded: str) -> list[str]:
    """Those of the longest words first."""
    words = sorted(WORD.findall(folded), key=len, reverse=True)
    return list(dict.fromkeys(word[:STEM_LENGTH] for word in words))


def likeness(first: list[str], second: list[str]) -> float:
    """The cosine between two texts' stems, from 0 to 1."""
    shared, *own = (sum(len(stem) ** 2 for stem in each) for each in ({*first} & {*second}, first, second))
    return shared and shared / sqrt(own[0] * own[1])
