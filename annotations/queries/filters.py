"""The filters of the sentence list, shared by its page, its exports and the API."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import Any

import orjson
from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.models import Profile
from annotations.models.database import among, holds
from annotations.queries.confusion import ALL, NOT_RECORDED
from annotations.queries.reading import Reading, Standing
from annotations.queries.search import Search
from annotations.queries.sentences import Selection, any_standing
from annotations.queries.tallies import tallies
from annotations.refusals import Invalid

NONE = "-"  # asks for the sentences without a split, a reference or a score
MOST_CODERS = 30
COLUMN_SORTS = {"record_id": "record_id", "text": "folded"}


def _coded(*start: str) -> Q:
    """The sentences coded by this coder, or by this coder with this key."""
    return holds("coded", orjson.dumps(start).decode()[:-1] + ",")


@dataclass(frozen=True)
class Filters:
    """An empty value or None filters nothing. Labels are given by name."""

    q: str = ""
    split: str = ""
    reference: str = ""
    group: str = ""  # of the reference
    coder_label: str = ""
    coder: list[str] = field(default_factory=list)  # each of these gave a label that counts
    agreeing: str = ""  # on "labels" or "groups": two coders, or one and the reference
    shared: bool | None = None  # two or more labels count
    is_target: bool | None = None  # of those that have a reference
    disagree: bool | None = None
    sent: str = ""  # "yes", "no" or NONE
    reviewed: bool | None = None
    disputed: str = ""  # "yes" (ever), "open", "closed" or "no"
    cell: list[str] = field(default_factory=list)  # any of these
    cause: str = ""
    path: str = ""
    batch: int | None = None
    attribute: str = ""
    value: str = ""
    predicted: str = ""  # a model's label or group
    score: float | None = None  # of votes, exact or to two digits
    score_from: float | None = None  # of a model
    score_below: float | None = None
    sort: str = ""

    def _output(self, reading: Reading) -> Q:
        bounds = {"predicted__gte": self.score_from, "predicted__lt": self.score_below}
        where = Q(**{lookup: bound for lookup, bound in bounds.items() if bound is not None})
        gives_scores = reading.model_gives_scores
        if (where and not gives_scores) or (self.predicted and (gives_scores or not reading.model)):
            raise Invalid(_("This filter needs a model that gives that kind of output."))
        return Q(predicted__in=reading.predictions_of_class(self.predicted)) if self.predicted else where

    def _coders(self, reading: Reading) -> Q:
        if self.coder and not reading.is_current:
            raise Invalid(_("Sentences can be listed by coder only as they are now."))
        if not self.coder:
            return Q()
        given = {label for tally in tallies(reading.by_votes) for label in tally.standing.state.labels}
        awaiting = [label for label in given if reading.codebook.needs_recoding(*label)]
        coders = self.coder[:MOST_CODERS]
        stale = (
            holds("coded", orjson.dumps([coder, *label]).decode()) for coder in coders for label in awaiting
        )
        return Q(*map(_coded, coders), *(~each for each in stale))

    def _agreeing(self, reading: Reading) -> Q:
        if not (self.agreeing and self.coder):
            return Q()
        codebook, coders = reading.codebook, self.coder[:2]
        alike: dict[str, list[str]] = defaultdict(list)
        for key in (*codebook.by_key, *codebook.retired):
            if label := codebook.read(key):
                alike[label.group if self.agreeing == "groups" else label.key].append(key)
        profiles = Profile.objects.filter(corpus=reading.corpus, count__gt=0)
        references = {each.pk: each.state.reference for each in profiles} if len(coders) == 1 else {}

        def all_gave(keys: list[str]) -> Q:
            where = Q(*(reduce(or_, (_coded(coder, key) for key in keys)) for coder in coders))
            if len(coders) == 1:
                where &= Q(profile__in=among([pk for pk, key in references.items() if key in keys]))
            return where

        return reduce(or_, map(all_gave, alike.values()))

    def _where(self) -> Q:
        where = Q()
        if self.attribute:
            pair = orjson.dumps({self.attribute: self.value}).decode()[1:-1]
            name = orjson.dumps(self.attribute).decode() + ":"
            stored = holds("attributes", "{" + pair) | holds("attributes", "," + pair)
            absent = ~(holds("attributes", "{" + name) | holds("attributes", "," + name))
            where &= (stored | absent) if self.value == NOT_RECORDED else stored
        return where

    def select(self, reading: Reading) -> Selection:
        def label_named(name: str) -> Any:
            return None if name == NONE and not reading.codebook.find(name) else reading.label_named(name)

        reference = self.reference and label_named(self.reference)
        coder_label = self.coder_label and reading.label_named(self.coder_label)

        def accepts(standing: Standing) -> bool:
            state = standing.state
            return (
                self.split in ("", ALL, state.split or NONE)
                and (not self.reference or standing.reference == reference)
                and self.group in ("", standing.reference and standing.reference.group)
                and (not coder_label or coder_label in standing.labels)
                and self.shared in (None, len(standing.labels) > 1)
                and self.is_target in (None, standing.target)
                and self.score in (None, standing.score, standing.score and float(f"{standing.score:.2g}"))
                and (self.disagree is None or self.disagree == standing.coders_disagree)
                and self.sent in ("", {True: "yes", False: "no", None: NONE}[standing.sent])
                and self.reviewed in (None, state.reviewed)
                and self.disputed in ("", state.dispute, "yes" if state.dispute else "no")
                and (not self.cell or standing.cell in self.cell)
                and self.cause in ("", standing.cause)
                and self.path in ("", state.path)
                and self.batch in (None, state.batch)
            )

        return Selection(
            reading,
            any_standing if replace(self, q="", sort="") == Filters() else accepts,
            where=self._where() & self._output(reading) & self._coders(reading) & self._agreeing(reading),
            search=Search(self.q),
            **self._sorting(reading),
        )

    def _sorting(self, reading: Reading) -> dict[str, Any]:
        name = self.sort.removeprefix("-")
        sign, prefix = (-1, "-") if self.sort.startswith("-") else (1, "")
        positions = reading.codebook.positions

        def last_if_absent(value: float | None) -> tuple[bool, float]:
            return value is None, sign * (value or 0)

        if name in COLUMN_SORTS:
            return {"order": (prefix + COLUMN_SORTS[name], prefix + "id")}
        if name == "split":
            order = {"train": 0, "validation": 1, "test": 2}
            return {"rank": lambda standing: last_if_absent(order.get(standing.state.split))}
        if name == "reference":
            return {
                "rank": lambda standing: last_if_absent(
                    standing.reference and positions[standing.reference.key]
                )
            }
        if name == "score" and reading.model_gives_scores:
            return {
                "rank": lambda standing: last_if_absent(standing.sent),
                "order": (prefix + "predicted", "id"),
            }
        if name == "score":
            return {"rank": lambda standing: last_if_absent(standing.score)}
        return {}
