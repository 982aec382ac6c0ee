"""The built-in text model's output for every sentence, each from a model that has not learned from it."""

from collections.abc import Callable

import numpy as np
from django.utils.translation import gettext as _
from threadpoolctl import threadpool_limits

from annotations.codebook.question import written_answer
from annotations.formats.dataset import Beside, Predictions
from annotations.models import ModelVersion
from annotations.queries.doubts.evidence import Evidence
from annotations.queries.doubts.weighing import LEAST_TEXTS, text_chances, text_scores
from annotations.queries.routing import WITHHELD_SPLIT
from annotations.refusals import Conflict


@threadpool_limits.wrap(limits=1)
def text_predictions(evidence: Evidence, progress: Callable[[str, int, int], None]) -> Predictions:
    """No test reference is learned from, or a threshold that is chosen elsewhere would have seen the test."""
    question = evidence.question
    references = np.where(
        [state.split == WITHHELD_SPLIT for state in evidence.states], -1, evidence.references
    )
    known = references >= 0
    if len(set(evidence.wordings[known])) < LEAST_TEXTS or len(set(references[known])) < 2:
        message = _(
            "The built-in model learns from references outside the test split. "
            "It needs at least %(least)s different texts there, and two different answers."
        )
        raise Conflict(message % {"least": LEAST_TEXTS})
    scores = text_scores(evidence, references, progress)
    chances = text_chances(evidence, references, scores)
    of_targets = chances[:, [question.positions[key] for key in question.target]].astype(float)
    if question.takes_several:
        chosen, of_target = [row.nonzero()[0] for row in chances > 0.5], 1 - (1 - of_targets).prod(axis=1)
    else:
        chosen, of_target = list(chances.argmax(axis=1)[:, None]), of_targets.sum(axis=1)
    names = [written_answer(question.labels[at].name for at in each) for each in chosen]
    values = of_target.clip(0, 1).round(4).tolist() if question.target else names
    return Predictions(
        ModelVersion.BUILT_IN,
        "score" if question.target else "name",
        [(record_id, value, 0) for record_id, value in zip(evidence.record_ids, values, strict=True)],
        files=[],
        question=question.name,
        beside=[Beside(name) for name in names] if question.target else (),
    )
