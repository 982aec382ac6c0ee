"""What a coder has answered. Gold sentences are among them like any other."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from annotations.codebook.codebook import Codebook
from annotations.models import Action, Assignment, Entry, Summary
from annotations.models.database import any_of
from annotations.models.summary import Coding, unpack_coded
from annotations.permissions import Actor
from annotations.queries.rounds.scores import standing_answers
from annotations.queries.visible import published

CODED = (Action.SENTENCE_CODED, Action.GOLD_CODED)
UNDONE = (Action.LABEL_UNDONE, Action.GOLD_LABEL_UNDONE)


def in_words(codebook: Codebook, codings: Mapping[int, Coding | None]) -> str:
    names = {
        codebook.by_key[key].name: codebook.by_key[key].name_now(coding.key)
        for key, coding in codings.items()
        if coding
    }
    if len(codebook.by_key) == 1:
        return "".join(names.values())
    return "; ".join(f"{question}: {answer}" for question, answer in names.items())


def labelled_by(actor: Actor) -> QuerySet[Any]:
    """Each sentence's `record_id`, and the `last` time that they worked on it, the latest first."""
    steps = Entry.objects.filter(corpus=actor.corpus, action__in=CODED + UNDONE, actor=actor.name)
    stands = Exists(published(actor.corpus).filter(record_id=OuterRef("record_id")))
    standing = Count("id") - 2 * Count("id", filter=Q(action__in=UNDONE))
    sentences = steps.filter(stands).values("record_id").annotate(last=Max("time"), standing=standing)
    return sentences.filter(standing__gt=0).order_by("-last")


def own_codings(actor: Actor, ids: Collection[int]) -> dict[int, dict[int, Coding]]:
    """By sentence and question."""
    found: dict[int, dict[int, Coding]] = defaultdict(dict)
    for pk, key, coded in Summary.objects.filter(sentence__in=any_of(ids)).values_list(
        "sentence", "question", "coded"
    ):
        found[pk].update((key, each) for each in unpack_coded(coded) if each.coder == actor.name)
    gold = standing_answers(
        actor.corpus, sentence__in=any_of(ids), coder=actor.name, kind=Assignment.Kind.GOLD
    )
    for pk, key, label, version in gold.values_list(
        "assignment__sentence", "question", "label", "rule_version"
    ):
        found[pk][key] = Coding(actor.name, label, version)
    return found


def rule_last_coded_under(actor: Actor) -> int | None:
    """Its version, if the rule has changed since."""
    if actor.corpus.rule.version == 1:
        return None
    steps = Entry.objects.filter(corpus=actor.corpus, actor=actor.name)
    coded = steps.filter(action__in=(*CODED, Action.TRAINING_ANSWERED, Action.SPOT_CODED))
    version = coded.order_by("-number").values_list("rule_version", flat=True).first()
    return version if version != actor.corpus.rule.version else None
