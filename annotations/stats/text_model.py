"""The built-in text model: ridge regression on character n-grams and words, in any language and script."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

Array = NDArray[Any]

SEED = 0
LONGEST_GRAM, HASH_BITS = 5, 19
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
PENALTY, WORD_WEIGHT = 1.0, 0.5
# These bound time and memory. A larger corpus is learned from a random part, and all of it is scored.
MOST_CHARACTERS, MOST_CHARACTERS_BY_LABELS = 3_000_000, 30_000_000
MOST_WEIGHTS = 10_000_000
# As many as those bounds leave time for. A second deal into folds evens out the luck of the first.
FEWEST_FOLDS, MOST_FOLDS, MOST_DEALS = 5, 10, 2
CHARACTERS_PER_STEP = 300_000


def _grams(texts: Sequence[str]) -> sparse.csr_matrix:
    """Hashed counts. scikit-learn's own vectoriser cuts each n-gram in Python, which is ten times slower."""
    padded = [f" {' '.join(text.split())} " for text in texts]
    letters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(texts), dtype=np.int32), [len(text) for text in padded])
    hashes, rows, columns = np.zeros_like(letters), [], []
    for last in range(min(LONGEST_GRAM, len(letters))):
        starts = len(letters) - last
        hashes = (hashes[:starts] + letters[last:]) * MULTIPLIER
        within = owner[:starts] == owner[last:]
        rows.append(owner[:starts][within])
        columns.append((hashes[within] >> np.uint64(64 - HASH_BITS)).astype(np.int32))
    cells = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), shape=(len(texts), 2**HASH_BITS))


_words = HashingVectorizer(
    n_features=2**HASH_BITS, ngram_range=(1, 2), alternate_sign=False, norm=None, dtype=np.float32
).transform


class _Vocabulary:
    """TF-IDF over the commonest features of one kind. One that occurs in a single text teaches nothing."""

    def __init__(
        self, count: Callable[[list[str]], Any], parts: list[list[str]], most: int, weight: float
    ) -> None:
        self.count, self.weight = count, np.float32(weight)
        counts = sparse.vstack([count(part) for part in parts], format="csr")
        uses = counts.getnnz(axis=0)
        self.kept = np.sort(np.argsort(-uses, kind="stable")[: np.clip((uses > 1).sum(), 1, most)])
        self.tf_idf = TfidfTransformer(sublinear_tf=True).fit(counts[:, self.kept])

    def features(self, texts: list[str]) -> sparse.csr_matrix:
        return self.tf_idf.transform(self.count(texts)[:, self.kept], copy=False) * self.weight


def _steps(rows: Array, lengths: Array) -> Iterator[Array]:
    step = lengths[rows].cumsum() // CHARACTERS_PER_STEP
    return filter(len, np.split(rows, np.flatnonzero(np.diff(step)) + 1))


def folds_of(documents: Array, wordings: Array, folds: int, deal: int = 0) -> Array:
    """Both number the sentences' documents and texts from 0. What shares either shares a fold.

    Where that ties most of the corpus together, documents alone decide, or failing that texts.
    """
    size = len(documents)
    links = sparse.coo_matrix((np.ones(size), (documents, size + wordings)), shape=(2 * size, 2 * size))
    tied = connected_components(links, directed=False)[1][documents]
    groups = next((each for each in (tied, documents) if np.bincount(each).max() <= size / 2), wordings)
    sizes = np.bincount(groups)
    shuffled = np.random.default_rng(SEED + deal).permutation(len(sizes))
    # Dealt out largest first, so that the folds are of like size.
    return (np.argsort(shuffled[np.argsort(-sizes[shuffled], kind="stable")]) % folds)[groups]


def held_out_scores(
    texts: Sequence[str],
    documents: Array,
    wordings: Array,
    answers: Array,
    outputs: Array,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Array:
    """For each text and output, how far the text speaks for it, by a model that has not seen its fold.

    `answers` gives each text's row in the 0/1 table `outputs`, or -1 for a text that is not learned from.
    """
    width = outputs.shape[1]
    lengths = np.array([len(text) + 2 for text in texts])
    budget = min(MOST_CHARACTERS, MOST_CHARACTERS_BY_LABELS / width)
    learned = np.random.default_rng(SEED).permutation(np.flatnonzero(answers >= 0))
    learned = learned[lengths[learned].cumsum() <= budget]
    scores = np.zeros((len(texts), width), np.float32)
    if not len(learned):
        return scores
    parts = [[texts[row] for row in rows] for rows in _steps(learned, lengths)]
    most = MOST_WEIGHTS // width
    kinds = _Vocabulary(_grams, parts, most, 1), _Vocabulary(_words, parts, most, WORD_WEIGHT)

    def features_of(part: list[str]) -> sparse.csr_matrix:
        return sparse.hstack([kind.features(part) for kind in kinds], format="csr")

    features = sparse.vstack([features_of(part) for part in parts], format="csr")
    room = budget / lengths[learned].sum()
    count = int(np.clip(room * FEWEST_FOLDS, FEWEST_FOLDS, MOST_FOLDS))
    deals = int(np.clip(room * FEWEST_FOLDS / count, 1, MOST_DEALS))
    dealt = [folds_of(documents, wordings, count, deal) for deal in range(deals)]
    for done, (folds, fold) in enumerate(product(dealt, range(count))):
        progress(done, deals * count)
        held = np.flatnonzero(folds == fold)
        unseen = ~np.isin(wordings[learned], wordings[held])
        if not len(held) or not unseen.any():
            continue
        wanted = outputs[answers[learned[unseen]]].astype(np.float32)
        # Less the means, which would tell against whatever is common in the held-out fold.
        wanted -= wanted.mean(axis=0)
        model = Ridge(PENALTY, solver="sparse_cg", tol=0.01).fit(features[unseen], wanted)
        weights = np.ascontiguousarray(model.coef_.reshape(width, -1).T)
        for rows in _steps(held, lengths):
            scores[rows] += features_of([texts[row] for row in rows]) @ weights + model.intercept_
    scores /= deals
    return scores
