"""How stored labels are read at one entry: the only place that decides scores, routing and cells."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import NamedTuple

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import Label, Question
from annotations.models import (
    Batch,
    Corpus,
    EvaluationLock,
    ModelVersion,
    Policy,
    ReferencePath,
    Rule,
    State,
)
from annotations.models.summary import unpack_state
from annotations.models.withdrawal import Withdrawn
from annotations.queries.moments import entry_at
from annotations.queries.routing import is_withheld
from annotations.refusals import Invalid, NotFound
from annotations.stats.confusion import cell_of, is_sent

# A model's output for one sentence: a number, a label's key or a group's name.
Predicted = float | str | None
# In place of a model's name, it asks for the coders' votes. No model has a version 0.
BY_VOTES = "@0"
USUAL_THRESHOLD = 0.5
MOST_STANDINGS_KEPT = 5000
BY_STATE, BY_OUTLINE = "state_group", "outline"


class Cause(models.TextChoices):
    """Why a sentence is in no cell. The first that applies is its one cause."""

    NOT_ASKED = "not_asked", _("not asked: the question does not apply")
    NO_TARGET = "no_target", _("not scored: the question has no target")
    WITHHELD = "withheld", _("withheld until the model’s test is locked")
    NO_PREDICTION = "no_prediction", _("not scored: no prediction")
    SPLIT_GROUP = "split_group", _("not scored: only some labels of the predicted group count as a vote")
    TOO_FEW_CODERS = "too_few_coders", _("not scored: too few coders")
    RECODE = "recode", _("waiting to be recoded")
    NO_REFERENCE = "no_reference", _("no reference label")
    SET_BY_MAJORITY = "set_by_majority", _("the reference only repeats the majority of these votes")
    CHECKED = "checked", _("kept apart: the reference was set by checking this model’s label")


def majority_of(answers: Collection[Label]) -> Label | None:
    """The whole answer of more than half of the coders, who are at least two."""
    for answer, size in Counter(answers).most_common(1):
        if size > max(1, len(answers) / 2):
            return answer
    return None


@lru_cache(maxsize=500)
def _outline_terms(codebook: Codebook, key: int, votes: frozenset[str]) -> str:
    question = codebook.by_key[key]
    parent = codebook.parent_of(question)
    terms = (
        (key, question.kind, question.counts_redefined, sorted(question.when), sorted(votes)),
        [(label.key, label.group) for label in question.labels],
        sorted((stored, each.read_as) for stored, each in question.retired.items()),
        sorted(question.redefined.items()),
        parent and _outline_terms(codebook, parent.key, frozenset()),
    )
    return sha256(ascii(terms).encode()).hexdigest()


class Standing(NamedTuple):
    """Where a sentence stands under one reading."""

    state: State
    labels: tuple[Label, ...]  # the coders' labels that count
    votes: int
    score: float | None
    sent: bool | None  # None: not scored
    reference: Label | None
    target: bool | None
    cell: str
    cause: str
    has_output: bool = False  # of the reading's model, and not withheld

    @property
    def coders_disagree(self) -> bool:
        return len({label.key for label in self.labels}) > 1

    @property
    def is_unanimous(self) -> bool:
        """Whether no coder's label differs from the reference."""
        return all(label == self.reference for label in self.labels)

    @property
    def echoes_majority(self) -> bool:
        """Whether the reference was set by the majority that the coders' labels still give."""
        if self.state.path != ReferencePath.MAJORITY or self.reference is None:
            return False
        return majority_of(self.labels) == self.reference


@dataclass(frozen=True)
class Reading:
    """One question of a corpus at one entry, under that entry's rule and policy unless `varied`."""

    corpus: Corpus
    entry: int
    last_sentence: int
    withdrawn: Withdrawn
    rule: Rule
    policy: Policy
    question: Question
    votes: frozenset[str]
    target: frozenset[str]
    min_coders: int
    threshold: float
    model: ModelVersion | None
    opens_test: bool = False  # only while a lock is being recorded
    predicted_by: int | None = None  # an entry; predictions that were added after it are left out

    @property
    def codebook(self) -> Codebook:
        return self.rule.codebook

    @property
    def is_routed(self) -> bool:
        """Whether the policy sends sentences to review by this question."""
        return self.question.key == self.policy.question and bool(self.question.target)

    def on(self, question: str | int | None) -> "Reading":
        """Another question at the same entry, by its name or its key."""
        key = self.question.key if question in (None, "") else question_in(self.codebook, question).key
        if key == self.question.key:
            return self
        return reading_under(
            self.corpus,
            self.rule,
            self.policy,
            entry=self.entry,
            last_sentence=self.last_sentence,
            question=key,
        )

    @property
    def every_question(self) -> list["Reading"]:
        return [self.on(question.key) for question in self.codebook.questions]

    @property
    def is_current(self) -> bool:
        return self.entry == self.corpus.head

    @property
    def model_gives_scores(self) -> bool:
        """Numbers, rather than labels or groups. False for the coders' votes."""
        return self.model is not None and self.model.kind == ModelVersion.Kind.SCORE

    @cached_property
    def test_withheld(self) -> bool:
        if self.model is None or self.opens_test:
            return False
        return not EvaluationLock.objects.filter(model=self.model, entry__lte=self.entry).exists()

    @cached_property
    def prediction_batches(self) -> tuple[int, ...]:
        """The model's own batch, and those added to it. No two of them score the same sentence."""
        assert self.model
        added = Batch.objects.filter(
            corpus=self.corpus,
            entry__gt=self.model.entry,
            entry__lte=self.predicted_by or self.entry,
            options__adds_to=self.model.full_name,
        ).exclude(id__in=self.withdrawn.batches)
        return self.model.predictions_batch_id, *added.order_by("id").values_list("id", flat=True)

    @cached_property
    def by_labels(self) -> "Reading":
        """Reads a model that gives labels beside its scores as if it gave only those."""
        if not (self.model and self.model.kind_beside):
            return self
        model = copy(self.model)
        model.kind, model.kind_beside = model.kind_beside, ""
        return replace(self, model=model)

    @property
    def terms(self) -> Hashable:
        """All that `standing` depends on."""
        model = self.model and (self.model.kind, self.prediction_batches, self.test_withheld)
        return (
            self.codebook,
            self.question.key,
            self.votes,
            self.target,
            self.min_coders,
            self.threshold,
            model,
        )

    @cached_property
    def outline_terms(self) -> str:
        """A digest of all that a state's outline depends on. Rewording a rule leaves it alone."""
        return _outline_terms(self.codebook, self.question.key, self.votes)

    @cached_property
    def in_force(self) -> "Reading":
        """The same sentences by votes, under today's rule and policy. Theirs are the outlines."""
        corpus, place = self.corpus, {"entry": self.entry, "last_sentence": self.last_sentence}
        return reading_under(corpus, corpus.rule, corpus.policy, **place, question=self.question.key).by_votes

    @cached_property
    def grain(self) -> str:
        """The column of a summary by which `outlined` counts."""
        is_published = self.question.key in self.corpus.rule.codebook.by_key
        return BY_OUTLINE if is_published and self.in_force.outline_terms == self.outline_terms else BY_STATE

    @property
    def by_votes(self) -> "Reading":
        """For counts that do not depend on the score: a model costs a pass over the sentences."""
        return replace(self, model=None)

    @cached_property
    def _model_groups(self) -> dict[str, list[Label]]:
        """Groups mean what they meant when the predictions came in."""
        assert self.model
        then = Rule.objects.get(corpus=self.corpus, version=self.model.rule_version)
        return then.codebook.by_key[self.question.key].groups

    def predicted_labels(self, name: str) -> list[Label | None]:
        """The current labels that a model's label or group stands for; None for one that awaits recoding."""
        assert self.model
        of_group = self.model.kind == ModelVersion.Kind.GROUP
        keys = [label.key for label in self._model_groups[name]] if of_group else [name]
        return [self.question.read_given(key, self.model.rule_version) for key in keys]

    def class_of(self, label: Label) -> str:
        """What the model should have said for this label: its name, or its group."""
        assert self.model
        return label.group if self.model.kind == ModelVersion.Kind.GROUP else label.name

    def predicted_class(self, name: str) -> str:
        """The current label or group that a prediction names. Empty when a later rule has dissolved it."""
        classes = {self.class_of(label) for label in self.predicted_labels(name) if label}
        return classes.pop() if len(classes) == 1 else ""

    def predictions_of_class(self, class_name: str) -> list[str]:
        assert self.model
        of_groups = self.model.kind == ModelVersion.Kind.GROUP
        stored = self._model_groups if of_groups else (*self.question.by_key, *self.question.retired)
        return [name for name in stored if self.predicted_class(name) == class_name]

    def _model_score(self, state: State, predicted: Predicted) -> tuple[float | None, str]:
        if is_withheld(state.split, test_is_open=not self.test_withheld):
            return None, Cause.WITHHELD
        if predicted is None:
            return None, Cause.NO_PREDICTION
        if not isinstance(predicted, str):
            return predicted, ""
        votes = {label.is_among(self.votes) for label in self.predicted_labels(predicted) if label}
        if len(votes) == 1:
            return float(votes.pop()), ""
        return None, Cause.SPLIT_GROUP if votes else Cause.RECODE

    def standing(self, state: State, predicted: Predicted = None, votes: int | None = None) -> Standing:
        """`votes` replaces the state's own, where that stands in for others with different labels."""
        if self.question.when and self.codebook.applies(self.question, state.premises) is False:
            return Standing(state, (), 0, None, None, None, None, "", Cause.NOT_ASKED)
        read = self.question.read_given
        labels = tuple([label for given in state.labels if (label := read(*given))])
        votes = sum([label.is_among(self.votes) for label in labels]) if votes is None else votes
        score: float | None
        cause: str
        if not self.target:
            score, cause = None, Cause.NO_TARGET
        elif self.model:
            score, cause = self._model_score(state, predicted)
        elif len(labels) >= self.min_coders:
            score, cause = votes / len(labels), ""
        else:
            score, cause = (
                None,
                Cause.RECODE if len(state.labels) >= self.min_coders else Cause.TOO_FEW_CODERS,
            )
        sent = None if score is None else is_sent(score, self.threshold)
        reference = read(state.reference, state.reference_rule)
        target = None if reference is None or not self.target else reference.is_among(self.target)
        cause = cause or (Cause.RECODE if state.reference else Cause.NO_REFERENCE)
        outside = Standing(
            state, labels, votes, score, sent, reference, target, "", cause, predicted is not None
        )
        if sent is None or target is None:
            return outside
        if self.model and not state.is_blind_to(self.model.name):
            return outside._replace(target=None, cause=Cause.CHECKED)
        if self.model is None and outside.echoes_majority:
            return outside._replace(cause=Cause.SET_BY_MAJORITY)
        return outside._replace(cell=cell_of(sent=sent, target=target), cause="")

    @cached_property
    def standing_of_packed(self) -> Callable[[str, Predicted], Standing]:
        """For a pass over many sentences, most of which stand like some other."""
        return lru_cache(MOST_STANDINGS_KEPT)(
            lambda packed, output: self.standing(unpack_state(packed), output)
        )

    def label_named(self, name: str) -> Label:
        label = self.question.find(name)
        if label is None:
            raise Invalid(
                gettext("“%(name)s” is not a label of the coding rule. The labels are: %(labels)s.")
                % {"name": name, "labels": self.names(self.question.by_key)}
            )
        return label

    def names(self, keys: Iterable[str]) -> str:
        chosen = set(keys)
        return ", ".join(label.name for label in self.question.labels if label.key in chosen)

    @property
    def target_labels(self) -> str:
        return self.names(self.target)

    @property
    def vote_labels(self) -> str:
        return self.names(self.votes)

    @property
    def is_published(self) -> bool:
        """Whether this is how the corpus's own rule and policy read it, rather than a what-if."""
        return self.is_routed and self == reading_under(
            self.corpus, self.rule, self.policy, entry=self.entry, last_sentence=self.last_sentence
        )

    @property
    def target_name(self) -> str:
        """The target in words, such as "negative tone"."""
        named = self.question.target_name if self.target == set(self.question.target) else ""
        return named or self.target_labels

    def varied(
        self,
        *,
        threshold: float | None = None,
        votes: Iterable[str] = (),
        target: Iterable[str] = (),
        model: str = "",
    ) -> "Reading":
        """What if? Takes label names and a model's name, as people give them. Nothing is published."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise Invalid(gettext("A threshold lies between 0 and 1."))
        source = self._model_named(model) if model else self.model
        base = self.on(source.question) if source else self
        target = base.keys_named(target) or base.target
        return replace(
            base,
            threshold=base.threshold if threshold is None else threshold,
            votes=base.keys_named(votes) or base.votes or target,
            target=target,
            model=source,
        )

    def keys_named(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(
            part.key for name in names for part in self.question.parts_of(self.label_named(name))
        )

    @property
    def models(self) -> QuerySet[ModelVersion]:
        """Of every question."""
        imported = ModelVersion.objects.filter(corpus=self.corpus, entry__lte=self.entry)
        return imported.exclude(predictions_batch__in=self.withdrawn.batches)

    def _model_named(self, name: str) -> ModelVersion | None:
        """The latest version at this entry, or the one named as `name@2`. This question's come first."""
        if name == BY_VOTES:
            return None
        versions = self.models.order_by("-version")
        for model in sorted(versions, key=lambda model: model.question != self.question.key):
            if name in (model.name, model.full_name):
                return model
        raise NotFound(gettext("There is no model “%(name)s” in this corpus.") % {"name": name})


def question_in(codebook: Codebook, question: str | int | None) -> Question:
    """By its name, or by its key, which also finds a retired one."""
    found = codebook.find(question) if isinstance(question, str) else codebook.by_key.get(question or 0)
    if found is None:
        raise NotFound(
            gettext("The coding rule has no question “%(name)s”. It has: %(names)s.")
            % {"name": question, "names": ", ".join(each.name for each in codebook.questions)}
        )
    return found


def reading_under(
    corpus: Corpus, rule: Rule, policy: Policy, *, entry: int, last_sentence: int, question: int | None = None
) -> Reading:
    """Also takes a rule or policy that is not saved, to preview it.

    A question that the policy does not route on is scored by the coders' votes for its target.
    """
    asked = rule.codebook.by_key[policy.question if question is None else question]
    is_policys = asked.key == policy.question
    return Reading(
        corpus=corpus,
        entry=entry,
        last_sentence=last_sentence,
        withdrawn=corpus.withdrawn.by(entry),
        rule=rule,
        policy=policy,
        question=asked,
        votes=asked.read_keys(policy.votes if is_policys else asked.target),
        target=frozenset(asked.target),
        min_coders=policy.min_coders,
        threshold=policy.threshold if is_policys else USUAL_THRESHOLD,
        model=policy.model if is_policys else None,
    )


def reading_of(corpus: Corpus, as_of: int | str | None = None, question: str | int | None = None) -> Reading:
    """Unless a question is named, of the one that the policy routes on."""
    entry = corpus.head if as_of is None or as_of == "" else entry_at(corpus, str(as_of))
    rule, policy, last_sentence = corpus.rule, corpus.policy, corpus.last_sentence
    if entry != corpus.head:
        then = {"corpus": corpus, "entry__lte": entry}
        last_sentence = Batch.objects.filter(**then).aggregate(last=models.Max("last_sentence"))["last"] or 0
        rule, policy = (kind.objects.filter(**then).latest("version") for kind in (Rule, Policy))
    return reading_under(corpus, rule, policy, entry=entry, last_sentence=last_sentence).on(question)
