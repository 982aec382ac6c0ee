"""How likely each reference is to be wrong: one unknown class for each sentence, and all evidence about it.

What machines say (the text model, imported models, identical texts) gives the prior, as a log-linear pool
whose weights are fitted to the references. So a useless source gets no weight, and two that repeat each
other share one. People then update it, each by a confusion table of their own, as Dawid and Skene did.
Classes are numbered from 0, and -1 is none.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import entr, softmax

Array = NDArray[Any]
# For these sentences, each class's log-likelihood. It never rests on a sentence's own reference.
Source = Callable[[Array], Array]

SEED = 0
USUAL_SLIPS = 0.15  # how often a person's label is taken to be a guess, until their labels show otherwise
PRIOR_LABELS = 10  # as how many labels such an assumption counts
ROUNDS = 6
MOST_FITTED, CELLS_PER_STEP = 20_000, 500_000
CELLS_ON_CODERS = 10_000_000  # past so many sentences times classes, a sample tells how reliable each is
LEAST_UNCLEAR, LEAST_MISSED = 0.25, 0.1  # no sentence and no class is safe from a slip
FOLLOWS = 0.95  # references that follow unanimous coders this often were made from their labels


class Labels(NamedTuple):
    """One coder's."""

    rows: Array
    said: Array


def shares_of(references: Array, classes: int) -> Array:
    counts = np.bincount(references[references >= 0], minlength=classes) + 1.0
    return counts / counts.sum()


def _usual_table(classes: int, slips: float = USUAL_SLIPS) -> Array:
    """By label given and by class, the chance of that label."""
    return (1 - slips) * np.eye(classes) + slips / classes


def _counts(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def _steps(size: int, classes: int) -> list[Array]:
    step = CELLS_PER_STEP // classes
    return np.split(np.arange(size), range(step, size, step))


def filled(out: Array, by_rows: Callable[[Array], Array], classes: int) -> Array:
    """A few rows at a time, since there is room for only one table of all sentences and classes."""
    for rows in _steps(len(out), classes):
        out[rows] = by_rows(rows)
    return out


def model_source(said: Array, meanings: Array, references: Array) -> Source:
    """`said` is a row of `meanings`, which tells how far that output speaks for each class."""
    known = (said >= 0) & (references >= 0)
    counts = _counts(said[known], references[known], meanings.shape).toarray()
    anyway = (counts.sum(axis=1, keepdims=True) + 1) / (known.sum() + len(meanings))
    usual = anyway + meanings / meanings.sum(axis=0).clip(1)
    counts = counts + PRIOR_LABELS * usual / usual.sum(axis=0)

    def evidence(rows: Array) -> Array:
        own = known[rows, None] & (references[rows, None] == np.arange(meanings.shape[1]))
        return np.log((counts[said[rows]] - own) / (counts.sum(axis=0) - own)) * (said[rows, None] >= 0)

    return evidence


def by_confidence(source: Source, sureness: Array) -> Source:
    """Beside the source itself, it makes a model count for more where it is surer than usual."""
    return lambda rows: source(rows) * sureness[rows, None]


def twin_source(wordings: Array, references: Array, classes: int) -> Source:
    """The references of the other sentences with the same text."""
    known, shares = references >= 0, shares_of(references, classes)
    counts = _counts(wordings[known], references[known], (len(wordings), classes))

    def evidence(rows: Array) -> Array:
        others = counts[wordings[rows]].toarray() - (references[rows, None] == np.arange(classes))
        return np.log1p(others / shares)

    return evidence


def text_source(scores: Array) -> Source:
    """Scaled so that a weight of 1 is a fair first guess for it too."""
    return lambda rows: scores[rows] * np.float32(2 + 2 * np.log2(scores.shape[1]))


def pooled(
    sources: Sequence[Source], references: Array, classes: int, slips: float = USUAL_SLIPS
) -> tuple[Source, Array]:
    """Each sentence's log-prior, and the sources' weights: those that explain the references best."""
    step = min(MOST_FITTED, CELLS_PER_STEP // classes)
    rows = np.random.default_rng(SEED).permutation(np.flatnonzero(references >= 0))[:step]
    evidence = np.stack([source(rows) for source in sources])
    given = _usual_table(classes, slips)[references[rows]]
    first = np.concatenate([np.ones(len(sources)), np.log(shares_of(references, classes))])

    def cost(guess: Array) -> tuple[float, Array]:
        weights, base = np.split(guess, [len(sources)])
        prior = softmax(np.tensordot(weights, evidence, 1) + base, axis=1)
        chance = (prior * given).sum(axis=1, keepdims=True)
        miss = prior - prior * given / chance
        slope = np.concatenate([np.tensordot(evidence, miss, 2), miss.sum(axis=0)])
        return ((guess - first) ** 2).sum() - np.log(chance).sum(), slope + 2 * (guess - first)

    bounds = [(0, None)] * len(sources) + [(None, None)] * classes
    best = minimize(cost, first, jac=True, bounds=bounds, options={"maxiter": 40}).x
    weights, base = np.split(best, [len(sources)])
    weighted = list(zip(weights, sources, strict=True))
    return lambda rows: sum((weight * source(rows) for weight, source in weighted), base), weights


def proneness(prior: Array, references: Array) -> Array:
    """How many times the usual odds of a slip each reference has.

    People slip more on a sentence that could be several things, and into a class that is hard to tell.
    """

    def own_and_entropy(rows: Array) -> Array:
        chances = softmax(prior[rows], axis=1)
        return np.column_stack([chances[np.arange(len(rows)), references[rows]], entr(chances).sum(axis=1)])

    own, unclear = filled(np.empty((len(prior), 2)), own_and_entropy, prior.shape[1]).T
    known = references >= 0
    missed = 1 - own[known]
    by_class = np.bincount(references[known], missed) / np.bincount(references[known]).clip(1)
    odds = (unclear + LEAST_UNCLEAR * unclear.mean()) * (by_class[references] + LEAST_MISSED)
    return odds / odds.mean()


def stands_alone(references: Array, paths: Array, coders: Sequence[Labels]) -> Array:
    """Whether each reference is a judgement of its own, and does not just repeat its coders."""
    lowest, highest = np.full(len(references), np.inf), np.full(len(references), -1)
    for rows, said in coders:
        lowest[rows], highest[rows] = np.minimum(lowest[rows], said), np.maximum(highest[rows], said)
    alone = references >= 0
    for path in np.unique(paths):
        follows = (highest == references)[(paths == path) & (lowest == highest) & (references >= 0)]
        if len(follows) and follows.mean() >= FOLLOWS:
            alone &= (paths != path) | (highest < 0)
    return alone


def _table_of(coder: Labels, belief: Array) -> Array:
    """Their own confusion table, drawn towards one in which their slips fall evenly."""
    size, classes = belief.shape
    counts = _counts(coder.said, coder.rows, (classes, size)) @ belief
    guesses = (len(coder.rows) - counts.trace()) / (1 - 1 / classes)
    slips = (guesses + PRIOR_LABELS * USUAL_SLIPS) / (len(coder.rows) + PRIOR_LABELS)
    table = counts + PRIOR_LABELS * _usual_table(classes, min(slips, 1))
    return table / table.sum(axis=0)


def beliefs(prior: Array, references: Array, alone: Array, coders: Sequence[Labels]) -> Array:
    """Turns `prior` into each class's chance. `alone` marks the references that count as a witness."""
    size, classes = prior.shape
    usual = _usual_table(classes)
    witnesses = [Labels(np.flatnonzero(alone), references[alone]), *coders]
    heard = np.bincount(np.concatenate([each.rows for each in witnesses]), minlength=size)
    # A label that nobody else has judged says nothing about its coder.
    judged = np.random.default_rng(SEED).permutation(np.flatnonzero(heard > 1))[: CELLS_ON_CODERS // classes]
    place = np.full(size, -1)
    place[judged] = np.arange(len(judged))
    checked = [Labels(place[rows][place[rows] >= 0], said[place[rows] >= 0]) for rows, said in witnesses]

    def updated(total: Array, labels: Sequence[Labels], belief: Array | None) -> Array:
        for position, (rows, said) in enumerate(labels):
            table = _table_of(checked[position], belief) if position and belief is not None else usual
            logs = np.log(table, dtype=np.float32)
            for some in _steps(len(rows), classes):
                total[rows[some]] += logs[said[some]]
        return filled(total, lambda rows: softmax(total[rows], axis=1), classes)

    belief = None
    for _turn in range(ROUNDS - 1 if len(judged) else 0):
        belief = updated(prior[judged], checked, belief)
    return updated(prior, witnesses, belief)
