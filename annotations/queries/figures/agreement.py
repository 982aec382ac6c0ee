"""How far the coders agree, on labels and on groups, as the reading's rule reads their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.db.models import F
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import NOT_ASKED, Label, Question
from annotations.models import ReferencePath
from annotations.models.round import Round
from annotations.models.summary import Coding, unpack_coded, unpack_state
from annotations.queries.figures.confusion import choose_split, of_split
from annotations.queries.reading import Cause as LeftOut
from annotations.queries.reading import Reading, Standing
from annotations.queries.rounds.work import coded_in, round_in
from annotations.queries.tallies import tallies
from annotations.queries.visible import summaries_of
from annotations.refusals import Invalid
from annotations.stats.figure import Cause, Figure

if TYPE_CHECKING:
    from annotations.stats.agreement import Agreement, CoderMatrix, LabelAgreement, PairAgreement, Patterns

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
    from annotations.stats.agreement import agreement, relabel, set_agreement

    classes = {label.key: _class_of(label, level) for label in question.labels}
    order = list(dict.fromkeys(classes.values()))
    if question.takes_several:
        sets = _classes(question, (key for pattern in patterns for _coder, key in pattern), level)
        return set_agreement(relabel(patterns, sets), order, intervals=intervals)
    result = agreement(relabel(patterns, classes), order, intervals=intervals)
    # Groups are in order too, if each is an unbroken stretch of the scale.
    if question.is_scale and len(list(groupby(classes.values()))) == len(order):
        return result
    return replace(result, ordinal_alpha=Figure(cause=Cause.NOT_A_SCALE))


@dataclass(frozen=True)
class Codings:
    """Who gave which answer in one split, counted. Each figure is for a `level`, one of LEVELS."""

    reading: Reading
    split: str
    patterns: Counter[tuple[tuple[str, str], ...]]  # ((coder, key), ...)
    with_reference: Counter[tuple[str, str, str]]  # (coder, their key, an imported reference's key)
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
        return sum(len(pattern) * count for pattern, count in self.patterns.items())

    @cached_property
    def too_few_labels(self) -> int:
        return sum(count for pattern, count in self.patterns.items() if len(pattern) < 2)

    @cached_property
    def disagreements(self) -> int:
        return sum(
            count for pattern, count in self.patterns.items() if len({key for _coder, key in pattern}) > 1
        )

    def _classes(self, level: str) -> dict[str, frozenset[str]]:
        given = {key for pattern in self.patterns for _coder, key in pattern}
        return _classes(self.reading.question, given | {row[2] for row in self.with_reference}, level)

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

    def between_coders(self, level: str) -> "CoderMatrix[str]":
        from annotations.stats.agreement import coder_matrix, relabel

        return coder_matrix(relabel(self.patterns, self._classes(level)))

    def against_others(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.agreement import against_others, relabel

        return against_others(relabel(self.patterns, self._classes(level)))

    def against_reference(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.agreement import against_reference

        classes = self._classes(level)
        counts: Counter[tuple[str, frozenset[str], frozenset[str]]] = Counter()
        for (coder, key, reference), count in self.with_reference.items():
            counts[coder, classes[key], classes[reference]] += count
        return against_reference(counts)


def _counted(
    reading: Reading, split: str, round_: Round | None
) -> Iterator[tuple[Standing, Iterable[Coding], int]]:
    """Sentences that stand alike, their codings and their number. Of a round, only the labels given in it."""
    if round_ is None:
        for tally in tallies(reading, where=of_split(split), by=F("coded")):
            yield tally.standing, unpack_coded(tally.by), tally.sentences
        return
    done, coders = coded_in(reading.corpus, round_), defaultdict(set)
    for sentence, coder in done.values_list("sentence", "coder"):
        coders[sentence].add(coder)
    summaries = summaries_of(reading).filter(of_split(split), sentence__in=done.values("sentence"))
    rows = summaries.values_list("sentence", "state_group__packed", "coded")
    alike = Counter((packed, coded, frozenset(coders[sentence])) for sentence, packed, coded in rows)
    for (packed, coded, names), sentences in alike.items():
        own = [coding for coding in unpack_coded(coded) if coding.coder in names]
        yield reading.standing(unpack_state(packed)), own, sentences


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
    reading = reading.by_votes
    split = choose_split(tallies(reading), split)
    read = reading.question.read_given
    patterns: Counter[tuple[tuple[str, str], ...]] = Counter()
    with_reference: Counter[tuple[str, str, str]] = Counter()
    overruled: set[str] = set()
    awaiting_recoding = not_asked = 0
    for standing, coded, sentences in _counted(reading, split, round_):
        if standing.cause == LeftOut.NOT_ASKED:
            not_asked += sentences
            continue
        codings = [coding for coding in coded if coding.key != NOT_ASKED]
        pattern = tuple(
            [(coder, label.key) for coder, key, version in codings if (label := read(key, version))]
        )
        patterns[pattern] += sentences
        awaiting_recoding += (len(codings) - len(pattern)) * sentences
        reference = standing.reference
        if reference and standing.state.path == ReferencePath.IMPORTED:
            for coder, key in pattern:
                with_reference[coder, key, reference.key] += sentences
            given = {key for _coder, key in pattern}
            if len(pattern) == len(codings) and len(given) == 1 and reference.key not in given:
                overruled.update(coder for coder, _key in pattern)
    # Every other path starts from the coders' labels or from a dispute over them. An imported reference
    # may too: one that always follows unanimous coders cannot be told from their own vote.
    independent = Counter({row: count for row, count in with_reference.items() if row[0] in overruled})
    return Codings(reading, split, patterns, independent, awaiting_recoding, not_asked, round_)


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
