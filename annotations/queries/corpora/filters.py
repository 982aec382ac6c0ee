"""The sentence list's filters. A field of `Filters` is all that the page, its exports and the API need."""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, Field

from annotations.codebook.question import KEY_SEPARATOR, NONE_OF_THESE_NAME, Label, keys_in, names_in
from annotations.models.database import any_of, has_member
from annotations.models.summary import pack_label
from annotations.queries.coding.stages import stored_answers
from annotations.queries.corpora.search import search
from annotations.queries.corpora.sentences import GroupTest, Selection, any_standing
from annotations.queries.corpora.sorting import sorting
from annotations.queries.figures.confusion import ALL, NOT_RECORDED, has_coder_labels, has_splits
from annotations.queries.figures.label_table import in_label_table
from annotations.queries.outlines import BY_ALL, BY_SOME, chosen_among, mark_of
from annotations.queries.reading import Cause, Reading, Standing
from annotations.queries.tallies import outlined
from annotations.queries.visible import near_work_of
from annotations.queries.wording import CELL_NAMES, SPLIT_NAMES
from annotations.refusals import Invalid

NONE = "-"  # asks for the sentences without a split, a reference or a score
MOST_CODERS = 30
YES_NO = [("yes", _("yes")), ("no", _("no"))]
SENT = {True: "yes", False: "no", None: NONE}


@dataclass(frozen=True)
class Matches:
    """Keeps a sentence if the filter's value, as `read` reads it, is among those of its standing.

    It may ask only what an outline tells.
    """

    values: Callable[[Standing], Container[Any]]
    read: Callable[[Reading, Any], Any] = lambda reading, value: value
    scored: bool = False  # it can depend on a model's output


@dataclass(frozen=True)
class InGroup:
    """Keeps the sentences whose state group passes a test."""

    test: Callable[[Reading, Any], GroupTest]


@dataclass(frozen=True)
class Where:
    """Keeps the sentences that meet a condition in the database."""

    condition: Callable[["Filters", Reading], Q]


@dataclass(frozen=True)
class Control:
    """Its menu above the list. Filters without one come from the links behind figures."""

    title: Any
    choices: Callable[[Reading], list[tuple[str, Any]]] = lambda reading: YES_NO
    applies: Callable[[Reading], bool] = lambda reading: True


def _labels(reading: Reading) -> list[tuple[str, Any]]:
    none = [(NONE_OF_THESE_NAME, gettext(NONE_OF_THESE_NAME))] if reading.question.takes_several else []
    return [*((label.name, label.name) for label in reading.question.labels), *none]


def _key_or_none(reading: Reading, name: str) -> str | None:
    return None if name == NONE and not reading.question.find(name) else reading.label_named(name).key


def _chosen(answer: Label | None) -> list[str | None]:
    """An answer with several labels is found by the whole, and by each of them."""
    return [answer.key, *keys_in(answer.key)] if answer else [None]


def _chosen_by(coders: str) -> InGroup:
    def test(reading: Reading, name: str) -> GroupTest:
        question = reading.question
        mark = mark_of(question, reading.label_named(name), coders) if _key_or_none(reading, name) else NONE
        return GroupTest("chosen__contains", mark, lambda s: mark in chosen_among(question, s.labels))

    return InGroup(test)


def _of_batch(reading: Reading, batch: int) -> GroupTest:
    return GroupTest("batch", batch, lambda standing: standing.state.batch == batch)


def _groups(answer: Label | None) -> list[str]:
    if answer is None:
        return []
    return [answer.group, *(names_in(answer.group) if KEY_SEPARATOR in answer.key else ())]


def _share_of_votes(reading: Reading, score: float) -> float:
    if reading.model_gives_scores:  # its counts know only each score's side of the threshold
        raise Invalid(gettext("Filter a model’s scores by “score_from” and “score_below”."))
    return score


def _model_output(filters: "Filters", reading: Reading) -> Q:
    bounds = {"predicted__gte": filters.score_from, "predicted__lt": filters.score_below}
    where = Q(**{lookup: bound for lookup, bound in bounds.items() if bound is not None})
    gives_scores = reading.model_gives_scores
    if (where and not gives_scores) or (filters.predicted and (gives_scores or not reading.model)):
        raise Invalid(gettext("This filter needs a model that gives that kind of output."))
    return Q(predicted__in=reading.predictions_of_class(filters.predicted)) if filters.predicted else where


def _coded_by(filters: "Filters", reading: Reading) -> Q:
    """Each coder gave a label that counts. With `agreeing`, two gave the same, or one the reference."""
    if not reading.is_current:
        raise Invalid(gettext("Sentences can be listed by coder only as they are now."))
    coders = filters.coder[: 2 if filters.agreeing else MOST_CODERS]
    near = near_work_of(reading.corpus, coders[0])
    if not (filters.agreeing or reading.question.retired or reading.question.redefined):
        return Q(near, *(has_member("coded", coder) for coder in coders))
    labels: dict[str, set[str]] = defaultdict(set)
    referenced: dict[str, set[int]] = defaultdict(set)
    with_reference = filters.agreeing and len(coders) == 1

    def kind(label: Label) -> str:
        return {"": "", "labels": label.key, "groups": label.group}[filters.agreeing]

    for given in stored_answers(reading.corpus, reading.question):
        if label := reading.question.read_given(*given):
            labels[kind(label)].add(pack_label(*given))
    for tally in outlined(reading.by_votes) if with_reference else ():
        if tally.standing.reference:
            referenced[kind(tally.standing.reference)].add(tally.state_group)

    def all_gave(name: str) -> Q:
        where = Q(*(has_member("coded", coder, labels[name]) for coder in coders))
        return Q((f"{reading.grain}__in", any_of(referenced[name]))) & where if with_reference else where

    return near & reduce(or_, map(all_gave, labels), Q(pk__in=[]))


def _in_label_table(filters: "Filters", reading: Reading) -> Q:
    return in_label_table(reading, filters.rater, filters.row, filters.column, filters.left_out)


def _with_attribute(filters: "Filters", reading: Reading) -> Q:
    values = [filters.value, ""] if filters.value == NOT_RECORDED else [filters.value]
    return has_member("sentence__attributes", filters.attribute, values)


class Filters(BaseModel):
    """An empty value or None filters nothing. Labels are given by name."""

    q: Annotated[
        str,
        Field(description="Words to find, whatever their case and accents; or a record id."),
        Where(lambda filters, reading: search(reading.corpus, filters.q)),
    ] = ""
    split: Annotated[
        Literal["", "train", "validation", "test", "all", "-"],
        Field(description="`-` means none."),
        Matches(lambda s: (ALL, s.state.split or NONE)),
        Control(_("Split"), lambda reading: [*SPLIT_NAMES.items(), (NONE, _("none"))], has_splits),
    ] = ""
    reference: Annotated[
        str,
        Field(description="A label, or `-` for none."),
        Matches(lambda s: _chosen(s.reference), _key_or_none),
        Control(
            _("Reference"),
            lambda reading: [
                *_labels(reading),
                (NONE, _("no reference") if reading.question.takes_several else _("none")),
            ],
        ),
    ] = ""
    coder_label: Annotated[str, _chosen_by(BY_SOME), Control(_("Coder label"), _labels, has_coder_labels)] = (
        ""
    )
    unanimous_label: Annotated[str, Field(description="Every coder chose it."), _chosen_by(BY_ALL)] = ""
    asked: Annotated[
        bool | None,
        Field(description="The question applies, or may."),
        Matches(lambda s: [s.cause != Cause.NOT_ASKED]),
        Control(_("Asked"), applies=lambda reading: bool(reading.question.when)),
    ] = None
    disagree: Annotated[
        bool | None,
        Matches(lambda s: [s.coders_disagree]),
        Control(_("Coders disagree"), applies=has_coder_labels),
    ] = None
    sent: Annotated[
        Literal["", "yes", "no", "-"],
        Field(description="`-` means not scored."),
        Matches(lambda s: [SENT[s.sent]], scored=True),
        Control(
            _("Sent"), lambda reading: [*YES_NO, (NONE, _("not scored"))], lambda reading: reading.is_routed
        ),
    ] = ""
    reviewed: Annotated[bool | None, Matches(lambda s: [s.state.reviewed]), Control(_("Reviewed"))] = None
    disputed: Annotated[
        Literal["", "yes", "no", "open", "closed"],
        Matches(lambda s: (s.state.dispute, "yes" if s.state.dispute else "no")),
        Control(_("Disputed"), lambda reading: [*YES_NO, ("open", _("waiting")), ("closed", _("settled"))]),
    ] = ""
    cell: Annotated[
        list[Literal["tp", "fp", "fn", "tn"]],
        Matches(lambda s: [s.cell], scored=True),
        Control(
            _("Cell"),
            lambda reading: [(cell, f"{cell.upper()}: {name}") for cell, name in CELL_NAMES.items()],
            lambda reading: bool(reading.target),
        ),
    ] = []
    group: Annotated[str, Field(description="The reference’s."), Matches(lambda s: _groups(s.reference))] = ""
    is_target: Annotated[bool | None, Matches(lambda s: [s.target], scored=True)] = None
    path: Annotated[str, Matches(lambda s: [s.state.shown_path])] = ""
    cause: Annotated[
        str, Field(description="Why it is in no cell."), Matches(lambda s: [s.cause], scored=True)
    ] = ""
    batch: Annotated[int | None, InGroup(_of_batch)] = None
    shared: Annotated[
        bool | None, Field(description="Two or more labels count."), Matches(lambda s: [len(s.labels) > 1])
    ] = None
    coder: Annotated[list[str], Field(description="Each of these labelled it."), Where(_coded_by)] = []
    agreeing: Annotated[
        Literal["", "labels", "groups"], Field(description="Two such coders agree, or one and the reference.")
    ] = ""
    attribute: Annotated[
        str, Field(description="It has this attribute, with `value`."), Where(_with_attribute)
    ] = ""
    value: str = ""
    score: Annotated[
        float | None,
        Field(description="Of votes, exact or to two digits."),
        Matches(lambda s: (s.score, s.score and float(f"{s.score:.2g}")), _share_of_votes, scored=True),
    ] = None
    predicted: Annotated[str, Field(description="A model’s label or group."), Where(_model_output)] = ""
    score_from: Annotated[float | None, Field(description="Of a model."), Where(_model_output)] = None
    score_below: Annotated[float | None, Where(_model_output)] = None
    rater: Annotated[
        str,
        Field(description="In the label-by-label table of `majority`, `model` or `coder:NAME`."),
        Where(_in_label_table),
    ] = ""
    row: Annotated[str, Field(description="That table’s: the reference, or one of several labels.")] = ""
    column: Annotated[
        str, Field(description="The answer; of several labels `tp`, `fp`, `fn`, `tn` or `tie`.")
    ] = ""
    left_out: Annotated[str, Field(description="Why it is not in that table.")] = ""

    def select(self, reading: Reading, sort: str = "") -> Selection:
        tests, of_groups, conditions = [], [], {}
        scored = sort.removeprefix("-") == "score"
        for name, value in self.model_dump(exclude_defaults=True).items():
            for part in Filters.model_fields[name].metadata:
                if isinstance(part, Matches):
                    scored |= part.scored
                    wanted = value if isinstance(value, list) else [value]
                    tests.append((part.values, [part.read(reading, each) for each in wanted]))
                elif isinstance(part, InGroup):
                    of_groups.append(part.test(reading, value))
                elif isinstance(part, Where):
                    conditions[part] = part.condition(self, reading)

        def accepts(standing: Standing) -> bool:
            return all(any(each in values(standing) for each in wanted) for values, wanted in tests)

        where = reduce(Q.__and__, conditions.values(), Q())
        return Selection(
            reading,
            accepts if tests else any_standing,
            where=where,
            outlined=True,
            tests=of_groups,
            ignores_model=not (scored or where),
            **sorting(reading, sort),
        )


CONTROLS = {
    name: part
    for name, field in Filters.model_fields.items()
    for part in field.metadata
    if isinstance(part, Control)
}
