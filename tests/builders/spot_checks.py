"""Short ways to draw and code a spot check, and a corpus with enough unsent sentences for one."""

from annotations.actions import reservations
from annotations.actions.spot_checks import coding as spot_coding
from annotations.actions.spot_checks.drawing import draw_spot_check
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.spot_checks.estimates import spot_result
from annotations.queries.spot_checks.frames import Design
from annotations.queries.spot_checks.items import spot_check_in
from tests.desk import record

# Ten are sent, of which eight are targets. Of the forty others, 30 are from the north and 10 from the south.
REGIONS = [
    *(record(f"sent-{n}", "Negative Negative", "Negative" if n < 8 else "Positive") for n in range(10)),
    *(
        record(f"{region}-{n}", "Positive Positive", "Positive", attributes=(("region", region),))
        for region, size in (("north", 30), ("south", 10))
        for n in range(size)
    ),
]


def draw(desk, size=10, seed=1, by="admin", **design):
    return draw_spot_check(desk.actor(by), design=Design(size, seed, **design))


def result(desk, number=1):
    return spot_result(desk.corpus, spot_check_in(desk.corpus, number))


def drawn(desk, number=1):
    """Record ids, in the order of coding."""
    ids = [item.sentence_id for item in result(desk, number).items]
    return [seen.record_id for seen in see_sentences(desk.reading(), ids)]


def code(desk, record_id, *labels):
    """By coder and coder2, in that order."""
    for name, label in zip(("coder", "coder2"), labels, strict=False):
        actor, pk = desk.actor(name), desk.id(record_id)
        reservations.hold(actor, spot_coding.CODING, [pk])
        spot_coding.code_spot_sentence(actor, sentence_id=pk, label=label)


def reconcile(desk, record_id, label, reason="The rule is clear.", **seen):
    actor = desk.actor("adjudicator", **seen)
    return spot_coding.reconcile_spot_sentence(
        actor, sentence_id=desk.id(record_id), label=label, reason=reason
    )
