"""A corpus with uncoded sentences (n0, n1 …), referenced ones (r0, r1 …) and three coders."""

from annotations.actions.accounts.members import set_member
from annotations.actions.coding.labels import code_offered_sentence, take_sentences
from annotations.actions.rounds.rounds import add_round
from annotations.models import Assignment, Sentence
from annotations.queries.rounds.plans import Plan
from tests.desk import Desk, record

TEAM = ("coder", "coder2", "coder3")


def study(new=10, referenced=4):
    records = [record(f"n{n}") for n in range(new)]
    desk = Desk.with_small_corpus(
        records + [record(f"r{n}", "Negative Negative", "Negative") for n in range(referenced)]
    )
    set_member(desk.actor(), name="coder3", roles=["coder"])
    return desk


def make_round(desk, name="Main", coders=TEAM, only="", seed=1, **plan):
    """`only` is how the record ids of its sentences begin."""
    sentences = Sentence.objects.filter(corpus=desk.corpus, record_id__startswith=only)
    among = tuple(sentences.values_list("id", flat=True)) if only else None
    entry = add_round(desk.actor("admin"), plan=Plan(name, tuple(coders), seed, among=among, **plan))
    return entry.facts["round"]


def dealt(**which):
    """Record ids, in the order of coding."""
    return list(
        Assignment.objects.filter(**which).order_by("id").values_list("sentence__record_id", flat=True)
    )


def hand(desk, coder="coder"):
    return [Sentence.objects.get(pk=pk).record_id for pk in take_sentences(desk.actor(coder))]


def work_through(desk, coder="coder", label="Positive"):
    """Returns the record ids that they were given."""
    done = []
    while held := hand(desk, coder):
        code_offered_sentence(desk.actor(coder), sentence_id=desk.id(held[0]), label=label)
        done.append(held[0])
    return done
