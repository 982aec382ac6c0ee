"""Putting a corpus's evidence to the statistics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.utils.translation import gettext as _
from scipy.special import softmax
from scipy.stats import rankdata, sem

from annotations.queries.doubts.evidence import Evidence, Outputs
from annotations.stats import doubt
from annotations.stats.doubt import Array, Labels, Source
from annotations.stats.text_model import held_out_scores

SCORE_BINS = 8
# The text model is quoted once it favours the references by this many standard errors, over so many.
LEAST_SKILL, LEAST_TEXTS = 3, 20
# To predict references, they are taken as they stand.
HARDLY_ANY_SLIPS = 0.01


@dataclass
class Weighed:
    """By sentence."""

    doubts: Array
    chances: Array  # of each label, on all the evidence
    by_text: Array  # whether the text model chooses each label


def text_scores(evidence: Evidence, references: Array, progress: Callable[[str, int, int], None]) -> Array:
    told = partial(progress, _("Learning from the texts"))
    return held_out_scores(
        evidence.texts, evidence.documents, evidence.wordings, references, evidence.parts, told
    )


def _text_source(scores: Array, label: int | None) -> Source:
    return doubt.text_source(scores if label is None else scores[:, [label]] * [-1, 1])


def text_chances(evidence: Evidence, references: Array, scores: Array) -> Array:
    """Of each label, by the text alone. They take the place of the scores."""
    for label in evidence.facets:
        given, size = evidence.classes_of(references, label), scores.shape[1] if label is None else 2
        prior, _weights = doubt.pooled([_text_source(scores, label)], given, size, HARDLY_ANY_SLIPS)
        if label is None:
            return doubt.filled(scores, lambda rows: softmax(prior(rows), axis=1), size)  # noqa: B023
        scores[:, label] = softmax(prior(np.arange(len(given))), axis=1)[:, 1]
    return scores


def _ranks(values: Array) -> Array:
    """Between 0 and 1, so that a model need not be calibrated."""
    return (rankdata(values, nan_policy="omit") - 0.5) / np.isfinite(values).sum()


def _model_sources(evidence: Evidence, model: Outputs, label: int | None) -> Iterator[Source]:
    question, given = evidence.question, evidence.classes_of(evidence.references, label)
    if model.names:
        held = np.zeros((len(model.names), len(question.labels)))
        for position, (_group, answers) in enumerate(model.names):
            held[
                position, [question.positions[p.key] for each in answers for p in question.parts_of(each)]
            ] = 1
        said, meanings = model.said, held
        if label is not None:
            said, meanings = np.where(said < 0, -1, held[said, label].astype(int)), np.eye(2)
        # One that never differs from the references is where they came from.
        if not meanings[said, given][(said >= 0) & (given >= 0)].all():
            yield (source := doubt.model_source(said, meanings, given))
            if np.isfinite(model.confidences).any():
                yield doubt.by_confidence(source, np.nan_to_num(_ranks(model.confidences) - 0.5))
    is_target = np.array([each.key in question.target for each in question.labels])
    if np.isfinite(model.scores).any() and (is_target.any() if label is None else is_target[label]):
        said = np.nan_to_num(_ranks(model.scores) * SCORE_BINS, nan=-1).astype(int)
        height = (np.arange(SCORE_BINS)[:, None] + 0.5) / SCORE_BINS
        meanings = np.where(is_target if label is None else [False, True], height, 1 - height)
        yield doubt.model_source(said, meanings, given)


def weigh(evidence: Evidence, models: list[Outputs], scores: Array) -> Weighed:
    """The chances take the place of the text model's scores."""
    question, references = evidence.question, evidence.references
    paths = np.unique([state.shown_path for state in evidence.states], return_inverse=True)[1]
    alone = doubt.stands_alone(references, paths, list(evidence.coders.values()))
    found = Weighed(np.zeros(len(references)), scores, np.zeros(scores.shape, bool))
    for label in evidence.facets:
        given, size = evidence.classes_of(references, label), scores.shape[1] if label is None else 2
        text = _text_source(scores, label)
        sources = [text, doubt.twin_source(evidence.wordings, given, size)]
        sources += [source for model in models for source in _model_sources(evidence, model, label)]
        chosen = _choices_of(text, given, size)
        room = scores if label is None else np.empty((len(given), size), np.float32)
        prior = doubt.filled(room, doubt.pooled(sources, given, size)[0], size)
        coders = [Labels(rows, evidence.classes_of(said, label)) for rows, said in evidence.coders.values()]
        prior[np.arange(len(given)), given] -= np.log(doubt.proneness(prior, given)) * (given >= 0)
        belief = doubt.beliefs(prior, given, alone, coders)
        # Summed over the other classes, since one less a chance near 1 has few digits left.
        against = belief.sum(axis=1, where=np.arange(size) != given[:, None])
        if label is None:
            found.by_text = chosen[:, None] == np.arange(size)
            if question.has_groups:  # a label of the wrong group is twice as wrong
                group = np.unique([each.group for each in question.labels], return_inverse=True)[1]
                against = (against + belief.sum(axis=1, where=group != group[given][:, None])) / 2
        else:
            found.chances[:, label], found.by_text[:, label] = belief[:, 1], chosen == 1
        found.doubts += (1 - found.doubts) * against
    return found


def _choices_of(text: Source, given: Array, size: int) -> Array:
    """The text model's class where it has cause to differ from the reference, and else the reference."""
    own = doubt.filled(np.empty(len(given)), lambda rows: _at(text(rows), given[rows]), size)
    tried = own[given >= 0]
    if len(tried) < LEAST_TEXTS or tried.mean() <= LEAST_SKILL * sem(tried):
        return given
    prior, _weights = doubt.pooled([text], given, size, HARDLY_ANY_SLIPS)

    def choices(rows: Array) -> Array:
        chosen = prior(rows).argmax(axis=1)
        # Otherwise it would only be naming the commonest label.
        return np.where(_at(text(rows), chosen) > own[rows], chosen, given[rows])

    return doubt.filled(np.empty_like(given), choices, size)


def _at(table: Array, columns: Array) -> Array:
    return table[np.arange(len(table)), columns]
