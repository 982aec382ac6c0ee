"""Whose answers stand against the references: the majority's, a model's or one coder's."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import orjson
from django.db import models
from django.db.models import F
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import NOT_ASKED, Label
from annotations.models.summary import unpack_coded
from annotations.queries.figures.confusion import in_split, of_split, split_tallies
from annotations.queries.reading import Cause, Reading
from annotations.queries.routing import is_withheld
from annotations.queries.tallies import Tally, tallies
from annotations.refusals import Invalid

MAJORITY, MODEL, CODER = "majority", "model", "coder:"  # the last is followed by a name
Classes = frozenset[str]  # labels by name, or groups for a model that predicts those


class LeftOut(models.TextChoices):
    """Why a sentence is not in the table. The first that applies is its one cause."""

    NOT_ASKED = Cause.NOT_ASKED.value, Cause.NOT_ASKED.label
    WITHHELD = Cause.WITHHELD.value, Cause.WITHHELD.label
    RECODE = Cause.RECODE.value, Cause.RECODE.label
    NO_ANSWER = "no_answer", _("no answer to compare")
    TOO_FEW_CODERS = "too_few_coders", _("too few coders for a majority")
    NO_MAJORITY = "no_majority", _("a tie: no label has more than half of the coders")
    REFERENCE_TO_RECODE = "reference_to_recode", _("the reference is waiting to be recoded")
    NO_REFERENCE = Cause.NO_REFERENCE.value, Cause.NO_REFERENCE.label
    SET_BY_MAJORITY = "set_by_majority", _("the reference was set by this very majority")
    CHECKED = Cause.CHECKED.value, Cause.CHECKED.label


class Pair(NamedTuple):
    """The reference and the rater's answer, for the sentences of one tally."""

    tally: Tally
    left_out: str
    reference: Classes = frozenset()
    given: Classes = frozenset()
    tied: Classes = frozenset()  # of several labels, those that exactly half of the coders chose
    overrules: bool = False  # the majority went against some coder
    packed: str = ""  # the coder's label, as summaries hold it


def coders_of(reading: Reading) -> list[str]:
    """Those who have answered the question."""
    counted = tallies(reading.by_votes, by=F("coded"))
    coded = (orjson.loads(packed) for packed in {tally.by for tally in counted})
    return sorted({coder for labels in coded for coder, label in labels.items() if label})


def usual_rater(reading: Reading) -> str:
    if reading.model and not reading.model_gives_scores:
        return MODEL
    if any(len(tally.standing.labels) > 1 for tally in tallies(reading.by_votes)):
        return MAJORITY
    return next((CODER + name for name in coders_of(reading)), MAJORITY)


def classes_of(reading: Reading, rater: str, labels: Iterable[Label]) -> list[str]:
    return list(dict.fromkeys(reading.class_of(each) if rater == MODEL else each.name for each in labels))


def _counted(reading: Reading, rater: str, split: str) -> list[Tally]:
    if rater == MAJORITY:
        return in_split(tallies(reading.by_votes), split)
    if rater.startswith(CODER):
        return tallies(reading.by_votes, where=of_split(split), by=F("coded"))
    if rater != MODEL:
        raise Invalid(gettext("Compare the references with “majority”, “model” or “coder:NAME”."))
    if reading.model is None or reading.model_gives_scores:
        raise Invalid(gettext("A label-by-label table needs a model that gives labels or groups."))
    return split_tallies(reading, split)


def pairs(reading: Reading, rater: str, split: str) -> Iterator[Pair]:
    """They cover every sentence of the split once."""
    question, coder = reading.question, rater.removeprefix(CODER)

    @cache
    def classes(answer: Label) -> Classes:
        return frozenset(classes_of(reading, rater, question.parts_of(answer)))

    def of_majority(tally: Tally) -> Pair:
        coders, stored = len(tally.standing.labels), len(tally.standing.state.labels)
        if stored < 2:
            return Pair(tally, LeftOut.TOO_FEW_CODERS if stored else LeftOut.NO_ANSWER)
        if coders < 2:
            return Pair(tally, LeftOut.RECODE)
        votes = Counter(name for answer in tally.standing.labels for name in classes(answer))
        given = frozenset(name for name in votes if 2 * votes[name] > coders)
        if not (given or question.takes_several):
            return Pair(tally, LeftOut.NO_MAJORITY)
        tied = frozenset(name for name in votes if 2 * votes[name] == coders)
        overrules = any(votes[name] < coders for name in votes.keys() - tied)
        return Pair(tally, "", given=given, tied=tied, overrules=overrules)

    def of_model(tally: Tally) -> Pair:
        if is_withheld(tally.standing.state.split, test_is_open=not reading.test_withheld):
            return Pair(tally, LeftOut.WITHHELD)
        predicted = reading.predicted_labels(tally.predicted) if isinstance(tally.predicted, str) else []
        meanings = {classes(label) for label in predicted if label}
        if predicted and not meanings:
            return Pair(tally, LeftOut.RECODE)
        return Pair(tally, "", given=meanings.pop()) if len(meanings) == 1 else Pair(tally, LeftOut.NO_ANSWER)

    def of_coder(tally: Tally) -> Pair:
        packed = orjson.loads(tally.by).get(coder, "")
        for name, key, version in unpack_coded(tally.by) if packed else ():
            if name == coder and key != NOT_ASKED:
                if answer := question.read_given(key, version):
                    return Pair(tally, "", given=classes(answer), packed=packed)
                return Pair(tally, LeftOut.RECODE, packed=packed)
        return Pair(tally, LeftOut.NO_ANSWER, packed=packed)

    answer_of = {MAJORITY: of_majority, MODEL: of_model}.get(rater, of_coder)
    for tally in _counted(reading, rater, split):
        pair, reference = answer_of(tally), tally.standing.reference
        if tally.standing.cause == Cause.NOT_ASKED:
            yield pair._replace(left_out=LeftOut.NOT_ASKED)
        elif reference is None:
            lacking = LeftOut.REFERENCE_TO_RECODE if tally.standing.state.reference else LeftOut.NO_REFERENCE
            yield pair._replace(left_out=pair.left_out or lacking)
        elif rater == MAJORITY and tally.standing.echoes_majority:
            yield pair._replace(left_out=LeftOut.SET_BY_MAJORITY)
        elif rater == MODEL and reading.model and not tally.standing.state.is_blind_to(reading.model.name):
            yield pair._replace(left_out=pair.left_out or LeftOut.CHECKED, reference=classes(reference))
        else:
            yield pair._replace(reference=classes(reference))
