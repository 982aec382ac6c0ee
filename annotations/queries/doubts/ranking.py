"""Every reference in order of doubt, with what speaks against it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from threadpoolctl import threadpool_limits

from annotations.codebook.question import Label, stored_answer
from annotations.queries.doubts.evidence import Evidence, Outputs
from annotations.queries.doubts.reasons import Reason, Verdict
from annotations.queries.doubts.weighing import Weighed, text_scores, weigh
from annotations.queries.reading import USUAL_THRESHOLD
from annotations.stats.confusion import is_sent

MOST_NAMED = 3
# A coder strays if, in at least so many comparisons, they agree with others this much less than most do.
LEAST_COMPARISONS, STRAYS_BELOW = 20, 0.75
RARE_SHARE = 0.2  # of an even share of the references

Point = tuple[list[Any], list[Label]]  # a reason, and the answers that it speaks for


class _Explainer:
    def __init__(self, evidence: Evidence, models: list[Outputs], weighed: Weighed) -> None:
        self.evidence, self.question, self.models, self.weighed = evidence, evidence.question, models, weighed
        self.references: list[int] = evidence.references.tolist()
        self.uses = Counter(self.references)
        self.codings: list[list[tuple[str, int]]] = [[] for _row in self.references]
        for name, (rows, said) in evidence.coders.items():
            for row, answer in zip(rows.tolist(), said.tolist(), strict=True):
                self.codings[row].append((name, answer))
        self.straying = self._straying()
        self.twins: dict[int, dict[int, int]] = defaultdict(dict)  # by text and by reference, the first row
        for row in np.flatnonzero(np.bincount(evidence.wordings)[evidence.wordings] > 1).tolist():
            if self.references[row] >= 0:
                self.twins[evidence.wordings[row]].setdefault(self.references[row], row)

    def _straying(self) -> set[str]:
        compared, agreed = Counter[str](), Counter[str]()
        for codings in self.codings:
            answers = [answer for _name, answer in codings]
            for name, answer in codings:
                compared[name] += len(answers) - 1
                agreed[name] += answers.count(answer) - 1
        shares = {name: agreed[name] / size for name, size in compared.items() if size >= LEAST_COMPARISONS}
        least = STRAYS_BELOW * median(shares.values() or [0])
        return {name for name, share in shares.items() if share < least}

    def _of_coders(self, row: int) -> Iterator[Point]:
        by_answer = defaultdict(list)
        for name, answer in self.codings[row]:
            by_answer[answer].append(name)
        backers = by_answer.pop(self.references[row], [])
        for answer, names in sorted(by_answer.items(), key=lambda each: -len(each[1]))[:MOST_NAMED]:
            label = self.evidence.answers[answer]
            yield [Reason.CODERS, label.key, names[:MOST_NAMED], len(names), len(self.codings[row])], [label]
        if backers and self.straying.issuperset(backers):
            yield [Reason.STRAYING, backers[:MOST_NAMED]], []

    def _of_models(self, row: int, reference: Label) -> Iterator[Point]:
        target = self.question.target
        for model in self.models:
            if model.said[row] >= 0:
                group, answers = model.names[model.said[row]]
                if reference not in answers:
                    kind = Reason.MODEL_GROUP if group else Reason.MODEL_LABEL
                    yield [kind, model.name, group or answers[0].key], answers
            elif target and not np.isnan(score := float(model.scores[row])):
                is_high = is_sent(score, USUAL_THRESHOLD)
                if is_high != reference.is_among(target):
                    side = [each for each in self.question.labels if each.is_among(target) == is_high]
                    yield [Reason.MODEL_SCORE, model.name, score], side

    def _likeliest(self, row: int, answers: list[Label]) -> Label:
        chances, question = self.weighed.chances[row], self.question
        return max(
            answers,
            key=lambda answer: sum(
                chances[question.positions[p.key]] - 0.5 for p in question.parts_of(answer)
            ),
        )

    def verdict(self, row: int) -> Verdict:
        evidence, number, twin = self.evidence, self.references[row], None
        reference = evidence.answers[number]
        against = [*self._of_coders(row), *self._of_models(row, reference)]
        twins = self.twins.get(evidence.wordings[row], {})
        if others := {evidence.answers[each]: at for each, at in twins.items() if each != number}:
            answer = self._likeliest(row, list(others))
            twin = int(evidence.ids[others[answer]])
            against.append(([Reason.TWIN, answer.key, evidence.record_ids[others[answer]]], [answer]))
        by_text = stored_answer(self.question.labels[at].key for at in self.weighed.by_text[row].nonzero()[0])
        if (read := self.question.read(by_text)) and read != reference:
            against.append(([Reason.TEXT, read.key], [read]))
        proposed = [answer for _reason, answers in against for answer in answers]
        is_rare = self.uses[number] < RARE_SHARE * (len(self.references) - self.uses[-1]) / len(
            self.question.labels
        )
        return Verdict(
            int(evidence.ids[row]),
            evidence.record_ids[row],
            reference.key,
            self._likeliest(row, proposed).key if proposed else "",
            [reason for reason, _answers in against] or [[Reason.RARE if is_rare else Reason.NONE]],
            twin,
        )


@threadpool_limits.wrap(limits=1)  # leaves the other cores to those who are at work
def ranked(
    evidence: Evidence, models: list[Outputs], progress: Callable[[str, int, int], None]
) -> list[Verdict]:
    """It reads nothing more from the database. Equal doubts stay in import order."""
    rows = np.flatnonzero(evidence.references >= 0)
    if not len(rows):
        return []
    scores = text_scores(evidence, evidence.references, progress)
    progress(_("Weighing the evidence"), 0, 0)
    weighed = weigh(evidence, models, scores)
    explainer = _Explainer(evidence, models, weighed)
    return [explainer.verdict(row) for row in rows[np.argsort(-weighed.doubts[rows], kind="stable")].tolist()]
