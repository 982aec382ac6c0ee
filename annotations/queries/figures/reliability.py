"""The reliability table of a methods section: a row for each question, and a paragraph on the design."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from annotations.formats.export.paper_tables import as_latex, as_text, latex_text
from annotations.formats.export.safe_csv import csv_chunks
from annotations.queries.figures.agreement import COEFFICIENT_NAMES, Codings
from annotations.queries.numbers import fixed, percent
from annotations.queries.wording import SPLIT_NAMES
from annotations.stats.figure import Figure

FORMATS = ("text", "csv", "latex")


def _count(number: int) -> str:
    return number_format(number, force_grouping=True)


def _cell(name: str, figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.value is None or figure.low is None or figure.high is None:
        return _("undefined")
    value, low, high = (
        percent(each) if name == "percent" else fixed(each, 3, ends=(1,))
        for each in (figure.value, figure.low, figure.high)
    )
    return _("%(value)s [%(low)s, %(high)s]") % {"value": value, "low": low, "high": high}


@dataclass(frozen=True)
class Reliability:
    codings: Codings
    spell: Callable[[str], str] = str  # for headings, where Greek letters cannot be written

    @cached_property
    def _figures(self) -> list[tuple[Codings, dict[str, Figure]]]:
        """Of the two κ, each question has the one that fits its coders."""
        return [
            (
                each,
                {
                    name: getattr(each.overall, name)
                    for name in each.figure_names
                    if name != "kappa" or each.overall.coders == 2
                },
            )
            for each in self.codings.every_question
        ]

    @cached_property
    def _names(self) -> list[str]:
        return [
            name for name in COEFFICIENT_NAMES if any(name in figures for _each, figures in self._figures)
        ]

    @property
    def columns(self) -> list[str]:
        return [self.spell(str(COEFFICIENT_NAMES[name])) for name in self._names]

    @property
    def rows(self) -> list[tuple[Codings, list[tuple[str, Figure | None]]]]:
        return [
            (each, [(name, figures.get(name)) for name in self._names]) for each, figures in self._figures
        ]

    def _sample(self) -> Iterator[str]:
        codings, round_ = self.codings, self.codings.round
        if round_:
            drawn = _(
                "The round “%(name)s” took %(size)s of %(frame)s sentences at random (seed %(seed)s) for "
                "%(coders)s coders."
            )
            if round_.size == round_.frame:
                drawn = _(
                    "The round “%(name)s” gave %(size)s sentences to %(coders)s coders (seed %(seed)s)."
                )
            sizes = {"size": _count(round_.size), "frame": _count(round_.frame), "coders": len(round_.coders)}
            yield drawn % {"name": round_.name, "seed": round_.seed, **sizes}
        if round_ and 0 < round_.overlapping < round_.size:
            yield _(
                "A random %(share)s of them (%(n)s) went to %(each)s coders each, and the rest to one."
            ) % {
                "share": percent(round_.overlapping / round_.size),
                "n": _count(round_.overlapping),
                "each": round_.coders_in_overlap,
            }
        if codings.split in SPLIT_NAMES:
            yield _("Only the split “%(split)s” is counted.") % {"split": SPLIT_NAMES[codings.split]}

    def _coverage(self) -> Iterator[str]:
        for each in self.codings.every_question:
            ratings = each.patterns
            if sizes := set(ratings.sizes[ratings.sizes > 1].tolist()):
                coded = ratings.sentences(ratings.sizes > 0)
                yield _(
                    "For “%(question)s”, %(n)s of the %(coded)s coded sentences (%(share)s) were coded more "
                    "than once, each by %(each)s of %(coders)s coders."
                ) % {
                    "question": each.reading.question.name,
                    "n": _count(each.overall.n),
                    "coded": _count(coded),
                    "share": percent(each.overall.n / coded),
                    "each": "–".join(map(str, sorted({min(sizes), max(sizes)}))),
                    "coders": _count(each.overall.coders),
                }

    @property
    def gaps(self) -> list[str]:
        """A label is usually redefined because coders disagreed on it, so the rest agree better."""
        line = _(
            "For “%(question)s”, labels that wait to be recoded are left out (%(n)s), which can overstate "
            "agreement."
        )
        return [
            line % {"question": each.reading.question.name, "n": _count(each.awaiting_recoding)}
            for each in self.codings.every_question
            if each.awaiting_recoding
        ]

    def _method(self) -> Iterator[str]:
        from annotations.stats.agreement import RESAMPLES

        yield _(
            "Reliability was computed on those sentences (n), from each coder’s latest label rather than "
            "from reconciled ones, under version %(version)s of the coding rule."
        ) % {"version": self.codings.reading.rule.version}
        questions = self.codings.reading.codebook.questions
        if any(question.when for question in questions):
            yield _("Only coders who were asked a question count for it.")
        if any(question.takes_several for question in questions):
            yield _(
                "Answers with several labels are compared whole, and each combination that occurs is a "
                "category; only the MASI distance gives credit for overlap."
            )
        yield _(
            "Brackets give 95%% intervals from a Bayesian bootstrap over sentences (%(draws)s draws)."
        ) % {"draws": _count(RESAMPLES)}

    @cached_property
    def design(self) -> str:
        """Only what the corpus knows. Whether imported labels were given independently, it does not."""
        if not (coverage := list(self._coverage())):
            lacking = _("No sentence has labels from two coders, so reliability cannot be computed.")
            return " ".join([lacking, *self.gaps])
        return " ".join([*self._sample(), *coverage, *self.gaps, *self._method()])

    def _in_words(self) -> list[list[str]]:
        return [
            [_("Question"), "n", _("Coders"), *self.columns],
            *(
                [each.reading.question.name, _count(each.overall.n), _count(each.overall.coders)]
                + [_cell(*cell) for cell in cells]
                for each, cells in self.rows
            ),
        ]

    @property
    def text(self) -> str:
        return f"{as_text(self._in_words())}\n\n{' '.join(self.design.split())}\n"

    @property
    def latex(self) -> str:
        return f"{as_latex(self._in_words(), _('Inter-coder reliability'))}\n\n{latex_text(self.design)}\n"

    @property
    def in_numbers(self) -> tuple[list[str], list[list[object]]]:
        """The header and the rows, unrounded and the same in every language."""
        header = [
            "question",
            "n",
            "coders",
            *(name + end for name in self._names for end in ("", "_low", "_high")),
        ]
        return header, [
            [each.reading.question.name, each.overall.n, each.overall.coders]
            + [getattr(figure, part, None) for _name, figure in cells for part in ("value", "low", "high")]
            for each, cells in self.rows
        ]

    @property
    def csv(self) -> str:
        return b"".join(csv_chunks(*self.in_numbers)).decode("utf-8-sig").replace("\r\n", "\n")
