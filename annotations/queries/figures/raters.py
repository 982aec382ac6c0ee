"""Whose answers stand against the references: the majority's, a model's or one coder's."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import orjson
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import NOT_ASKED, Label
from annotations.models import CoderLabel
from annotations.models.database import any_of
from annotations.models.summary import pack_coded, unpack_coded
from annotations.queries.figures.confusion import of_split, split_tallies
from annotations.queries.outlines import Majority, majority_among
from annotations.queries.reading import BY_OUTLINE, Cause, Reading
from annotations.queries.routing import is_withheld
from annotations.queries.rules.versions import models_of
from annotations.queries.tallies import BY_MAJORITY, Tally, outlined
from annotations.queries.visible import near_work_of, published
from annotations.refusals import Invalid

MAJORITY, MODEL, CODER = "majority", "model", "coder:"  # the last is followed by a name
FIRST_LOOKED_AT = 2000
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

    def named_in(sentences: Any) -> set[str]:
        counted = outlined(reading.by_votes, where=Q(sentence__in=sentences), by=F("coded"))
        return {coder for tally in counted for coder, label in orjson.loads(tally.by).items() if label}

    # The first sentences show most of them, and only the others' have to be looked up.
    found = named_in(published(reading).order_by("id").values("id")[:FIRST_LOOKED_AT])
    labels = CoderLabel.objects.filter(corpus=reading.corpus)
    others = set(labels.values_list("coder", flat=True).distinct()) - found
    return sorted(found | named_in(labels.filter(coder__in=any_of(others)).values("sentence")))


def usual_rater(reading: Reading) -> str:
    if reading.model and reading.model.kind_of_names:
        return MODEL
    if any(len(tally.standing.labels) > 1 for tally in outlined(reading.by_votes)):
        return MAJORITY
    return next((CODER + name for name in coders_of(reading)), MAJORITY)


def usual_answers(reading: Reading) -> tuple[Reading, str]:
    """The usual rater, or where nobody has coded, a model that gives labels."""
    rater = usual_rater(reading)
    models = [each for each in models_of(reading).filter(question=reading.question.key) if each.kind_of_names]
    if rater == MAJORITY and models and not coders_of(reading):
        return reading.varied(model=models[0].full_name), MODEL
    return reading, rater


def classes_of(reading: Reading, rater: str, labels: Iterable[Label]) -> list[str]:
    return list(dict.fromkeys(reading.class_of(each) if rater == MODEL else each.name for each in labels))


def _by_label_of(reading: Reading, coder: str, split: str) -> list[Tally]:
    """By `coded`, which is left empty for the sentences that the coder has had no part in."""
    theirs = outlined(reading, where=of_split(split) & near_work_of(reading.corpus, coder), by=F("coded"))
    others = {tally.state_group: tally for tally in split_tallies(reading, split)}
    for tally in theirs:
        rest = others[tally.state_group]
        others[tally.state_group] = rest._replace(sentences=rest.sentences - tally.sentences)
    return theirs + [tally._replace(by=pack_coded(())) for tally in others.values() if tally.sentences]


def _counted(reading: Reading, rater: str, split: str) -> list[Tally]:
    if rater == MAJORITY:
        return split_tallies(reading.by_votes, split, BY_MAJORITY if reading.grain == BY_OUTLINE else None)
    if rater.startswith(CODER):
        return _by_label_of(reading.by_votes, rater.removeprefix(CODER), split)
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
        found = (
            Majority(*orjson.loads(tally.by)) if tally.by else majority_among(question, tally.standing.labels)
        )
        if not (found.given or question.takes_several):
            return Pair(tally, LeftOut.NO_MAJORITY)
        given, tied = (frozenset(question.by_key[key].name for key in keys) for keys in found[:2])
        return Pair(tally, "", given=given, tied=tied, overrules=found.overrules)

    def of_model(tally: Tally) -> Pair:
        if is_withheld(tally.standing.state.split, test_is_open=not reading.test_withheld):
            return Pair(tally, LeftOut.WITHHELD)
        name = tally.predicted
        predicted = reading.predicted_labels(name) if isinstance(name, str) else []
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
