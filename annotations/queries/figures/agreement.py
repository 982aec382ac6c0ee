"""How far the coders agree, on labels and on groups, as the reading's rule reads their labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, groupby
from typing import TYPE_CHECKING, Any

import orjson
from django.db.models import F
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import Label, Question
from annotations.models import ReferencePath
from annotations.models.round import Round
from annotations.models.summary import pack_label, unpack_label
from annotations.queries.figures.confusion import ALL, choose_split, of_split, split_tallies
from annotations.queries.reading import Cause as LeftOut
from annotations.queries.reading import Reading
from annotations.queries.rounds.work import coded_in, round_in
from annotations.queries.tallies import has_many_states, outlined
from annotations.queries.visible import summaries_of, with_state_group
from annotations.refusals import Invalid
from annotations.stats.figure import Cause, Figure

if TYPE_CHECKING:
    from annotations.stats.agreement import Agreement, LabelAgreement, Patterns
    from annotations.stats.coder_pairs import CoderMatrix, PairAgreement
    from annotations.stats.ratings import Ratings

REFERENCE = ""  # its name among the coders
LEVELS = ("labels", "groups")
COEFFICIENT_NAMES = {
    "percent": _("Percent agreement"),
    "kappa": _("Cohen’s κ"),
    "fleiss_kappa": _("Fleiss’ κ"),
    "alpha": _("Krippendorff’s α"),
    "ordinal_alpha": _("Ordinal α"),
    "masi_alpha": _("α with MASI distance"),
    "ac1": _("Gwet’s AC1"),
}


def figures_in(result: "Agreement") -> dict[str, Figure]:
    return {name: figure for name in COEFFICIENT_NAMES if (figure := getattr(result, name))}


def _class_of(label: Label, level: str) -> str:
    return label.group if level == "groups" else label.key


def _classes(question: Question, keys: Iterable[str], level: str) -> dict[str, frozenset[str]]:
    """For each answer, by its key, the labels or groups that it chooses."""
    answers = filter(None, map(question.read, set(keys)))
    return {
        each.key: frozenset(_class_of(part, level) for part in question.parts_of(each)) for each in answers
    }


def agreement_on(
    question: Question, patterns: "Patterns[Any, str]", level: str = "labels", *, intervals: bool
) -> "Agreement":
    """From patterns of answers' keys."""
    from annotations.stats.agreement import agreement, set_agreement
    from annotations.stats.ratings import Ratings

    ratings = Ratings.of(patterns)
    classes = {label.key: _class_of(label, level) for label in question.labels}
    order = list(dict.fromkeys(classes.values()))
    if question.takes_several:
        sets = _classes(question, ratings.answers, level)
        return set_agreement(ratings.relabelled(sets), order, intervals=intervals)
    result = agreement(ratings.relabelled(classes), order, intervals=intervals)
    # Groups are in order too, if each is an unbroken stretch of the scale.
    if question.is_scale and len(list(groupby(classes.values()))) == len(order):
        return result
    return replace(result, ordinal_alpha=Figure(cause=Cause.NOT_A_SCALE))


@dataclass(frozen=True)
class Codings:
    """Who gave which answer in one split, counted. Each figure is for a `level`, one of LEVELS."""

    reading: Reading
    split: str
    patterns: "Ratings"  # of answers' keys
    with_reference: "Ratings"  # those that can be set against imported references, and these as REFERENCE
    awaiting_recoding: int  # coder labels, which are left out
    not_asked: int  # sentences whose references say that the question does not apply
    round: Round | None = None

    @property
    def levels(self) -> tuple[str, ...]:
        return LEVELS if self.reading.question.has_groups else LEVELS[:1]

    @property
    def figure_names(self) -> list[str]:
        """Those that mean something for the question's kind and its coders."""
        question = self.reading.question
        fits = {
            "ordinal_alpha": question.is_scale,
            "masi_alpha": question.takes_several,
            "fleiss_kappa": self.overall.coders > 2,
        }
        return [name for name in COEFFICIENT_NAMES if fits.get(name, True)]

    @property
    def answers(self) -> int:
        return int(self.patterns.sizes @ self.patterns.counts)

    @cached_property
    def too_few_labels(self) -> int:
        return self.patterns.sentences(self.patterns.sizes < 2)

    @cached_property
    def disagreements(self) -> int:
        return self.patterns.sentences(self.patterns.kinds > 1)

    def _classes(self, level: str) -> dict[str, frozenset[str]]:
        return _classes(self.reading.question, self.with_reference.answers, level)

    @cached_property
    def overall(self) -> "Agreement":
        return agreement_on(self.reading.question, self.patterns, intervals=True)

    def agreement(self, level: str) -> "Agreement":
        if level == "labels":
            return self.overall
        return agreement_on(self.reading.question, self.patterns, level, intervals=True)

    @cached_property
    def every_question(self) -> "list[Codings]":
        return [
            self
            if each.question.key == self.reading.question.key
            else codings_in(each, self.split, self.round)
            for each in self.reading.every_question
        ]

    def by_label(self) -> "dict[Label, LabelAgreement]":
        from annotations.stats.agreement import alpha_by_label

        labels = self.reading.question.by_key
        found = alpha_by_label(self.patterns, list(labels), self._classes("labels").__getitem__)
        used = [key for key, each in found.items() if each.n]
        if len(used) == 2 and not self.reading.question.takes_several:
            # One against the other is the overall α, which should not get a second interval by chance.
            found |= {key: replace(found[key], alpha=self.overall.alpha) for key in used}
        return {labels[key]: each for key, each in found.items()}

    def between_coders(self, level: str, coders: Collection[str] | None = None) -> "CoderMatrix":
        from annotations.stats.coder_pairs import coder_matrix

        ratings = self.patterns if coders is None else self.patterns.by(coders)
        return coder_matrix(ratings.relabelled(self._classes(level)))

    def against_others(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.coder_pairs import against_others

        return against_others(self.patterns.relabelled(self._classes(level)))

    def against_reference(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.coder_pairs import against_reference

        return against_reference(self.with_reference.relabelled(self._classes(level)), REFERENCE)


def _counted(reading: Reading, split: str, round_: Round | None) -> Iterable[tuple[int, dict[str, str], int]]:
    """Sentences that stand alike: their outline, packed labels by coder, and number. Of a round, its own."""
    if round_ is None and not (reading.is_current and has_many_states(reading)):
        counted = outlined(reading, where=of_split(split), by=F("coded"))
        return ((tally.state_group, orjson.loads(tally.by), tally.sentences) for tally in counted)
    # Hardly two of a crowd's sentences are coded alike, so counting them first would gain nothing.
    outlines = {tally.state_group for tally in split_tallies(reading, split)}
    in_split = with_state_group(reading, outlines, as_of=False, grain=reading.grain)
    summaries = summaries_of(reading, None if split == ALL else in_split)
    if round_ is None:
        return ((pk, orjson.loads(coded), 1) for pk, coded in summaries.values_list(reading.grain, "coded"))
    done, coders = coded_in(reading.corpus, round_), defaultdict(set)
    for sentence, coder in done.values_list("sentence", "coder"):
        coders[sentence].add(coder)
    summaries = summaries.filter(sentence__in=done.values("sentence"))
    return (
        (pk, {name: label for name, label in orjson.loads(coded).items() if name in coders[sentence]}, 1)
        for sentence, pk, coded in summaries.values_list("sentence", reading.grain, "coded")
    )


def _round_numbered(reading: Reading, number: int) -> Round:
    found = round_in(reading.corpus, number)
    if found.is_training:
        raise Invalid(gettext("The labels of a training round count in no figure of agreement."))
    if not reading.is_current:
        raise Invalid(gettext("A round’s agreement cannot be read as of an earlier entry."))
    return found


def chosen_codings(reading: Reading, split: str | None, round_number: int | None) -> Codings:
    """A round is read whole, unless a split is named."""
    if round_number is None:
        return codings_in(reading, split)
    return codings_in(reading, split or "all", _round_numbered(reading, round_number))


def codings_in(reading: Reading, split: str | None = None, round_: Round | None = None) -> Codings:
    from annotations.stats.ratings import Ratings

    reading = reading.by_votes
    counted = outlined(reading)
    split, not_asked = choose_split(counted, split), 0
    unasked = {tally.state_group for tally in counted if tally.standing.cause == LeftOut.NOT_ASKED}
    references = {
        tally.state_group: pack_label(state.reference, state.reference_rule)
        for tally in counted
        if tally.standing.reference and (state := tally.standing.state).path == ReferencePath.IMPORTED
    }

    def rows() -> Iterator[tuple[dict[str, str], int]]:
        nonlocal not_asked
        for outline, labels, sentences in _counted(reading, split, round_):
            if outline in references:
                labels[REFERENCE] = references[outline]
            if outline in unasked:
                not_asked += sentences
            else:
                yield labels, sentences

    stored = Ratings.of_rows(rows())
    stored = stored.relabelled({label: label for label in stored.answers if label})  # less "not asked"
    answers = {label: reading.question.read_given(*unpack_label(label)) for label in stored.answers}
    everyone = stored.relabelled({label: answer.key for label, answer in answers.items() if answer})
    patterns, to_recode = everyone.by({*everyone.coders} - {REFERENCE}), stored.sizes - everyone.sizes
    # Every other path starts from the coders' labels or from a dispute over them. An imported reference
    # may too: one that always follows unanimous coders cannot be told from their own vote.
    overruled = patterns.per_coder((to_recode == 0) & (patterns.kinds == 1) & (everyone.kinds == 2))
    independent = everyone.by({REFERENCE, *compress(everyone.coders, overruled)})
    return Codings(reading, split, patterns, independent, int(to_recode @ stored.counts), not_asked, round_)


def _figures_json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {
            name: None if figure.low is None else {"low": figure.low, "high": figure.high}
            for name, figure in figures.items()
        },
        "undefined": {name: str(figure.cause) for name, figure in figures.items() if figure.cause},
    }


def _level_json(result: "Agreement") -> dict[str, Any]:
    return {"n": result.n, "coders": result.coders, **_figures_json(figures_in(result))}


def _question_json(codings: Codings) -> dict[str, Any]:
    question = codings.reading.question
    return {"question": question.name, "kind": question.kind, "answers": codings.answers}


def agreement_json(
    reading: Reading, split: str | None = None, round_number: int | None = None
) -> dict[str, Any]:
    """What the command and the API answer. `percent` is a share, from 0 to 1."""
    codings = chosen_codings(reading, split, round_number)
    levels = {level: _level_json(codings.agreement(level)) for level in LEVELS}
    levels["labels"]["by_label"] = {
        label.name: {"n": each.n, "unanimous": each.unanimous, **_figures_json({"alpha": each.alpha})}
        for label, each in codings.by_label().items()
    }
    return {
        **_question_json(codings),
        **levels,
        "questions": [_question_json(each) | _level_json(each.overall) for each in codings.every_question],
        "excluded": codings.too_few_labels + codings.not_asked,
        "not_asked": codings.not_asked,
        "labels_awaiting_recoding": codings.awaiting_recoding,
        "entry": reading.entry,
        "split": codings.split,
        "round": round_number,
        "rule_version": reading.rule.version,
    }
