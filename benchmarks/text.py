"""Invented sentences that look Croatian: about 21 words and 128 characters, from a Zipf vocabulary."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from random import Random

import numpy as np

from benchmarks.cast import COMMON_WORD

VOCABULARY_SIZE = 80_000
# In ParlaSent's Croatian sentences, 13 in 100 hold some form of the word.
COMMON_WORD_SHARE = 0.13
COMMON_WORD_ENDINGS = ["", "", "a", "a", "om", "u", "ski"]
FUNCTION_WORDS = "i je da u se na za to su ne a o što od će koji ali s mi ovo kako već još smo"
ONSETS = "b c č ć d dr đ g gl gr h j k kr l lj m n nj p pr pl r s sl st sv š št t tr v vl z zn ž"
ENDINGS = "m j h ti ma nje ost nog ći vi ka la no"


@cache
def vocabulary() -> list[str]:
    """The most frequent words first."""
    random, onsets, endings = Random(0), ONSETS.split(), ENDINGS.split()
    words = dict.fromkeys(FUNCTION_WORDS.split())
    while len(words) < VOCABULARY_SIZE:
        syllables = random.choice((1, 1, 2) if len(words) < 2000 else (2, 2, 2, 3))
        stem = "".join(random.choice(onsets) + random.choice("aaeeiioou") for _ in range(syllables))
        words[stem + random.choice(endings) + random.choice(("", "", "", "", ","))] = None
    return [word for word in words if COMMON_WORD not in word.replace("ž", "z")]


def sentences(count: int, random: np.random.Generator) -> Iterator[str]:
    known = np.array(vocabulary(), dtype=object)
    weights = 1 / (np.arange(len(known)) + 2.7)
    bounds = np.concatenate([[0], random.integers(9, 33, count).cumsum()])
    words = random.choice(known, bounds[-1], p=weights / weights.sum())
    chosen = np.flatnonzero(random.random(count) < COMMON_WORD_SHARE)
    forms = np.array([COMMON_WORD + ending for ending in COMMON_WORD_ENDINGS], dtype=object)
    words[random.integers(bounds[chosen], bounds[chosen + 1])] = random.choice(forms, len(chosen))
    for (start, end), stop in zip(
        pairwise(bounds.tolist()), random.choice(list("......?!"), count), strict=True
    ):
        yield " ".join(words[start:end].tolist()).rstrip(",").capitalize() + stop
