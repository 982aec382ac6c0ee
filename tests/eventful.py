"""A small corpus to which everything that can move a table has happened."""

from annotations.actions.coding import code_sentence
from annotations.actions.locks import lock_evaluation
from annotations.actions.objections import appeal_decision
from annotations.actions.policies import publish_policy
from annotations.actions.rules import publish_rule
from annotations.formats.revision import draft_of
from tests.desk import record
from tests.predictions import SCORES, predict


def route(desk, threshold, model=None):
    votes = ["Negative", "M_Negative"]
    return publish_policy(
        desk.actor(),
        votes=votes,
        min_coders=2,
        threshold=threshold,
        model=model,
        purpose="Review.",
        reason="A trial.",
    )


def revise(desk, dropped=None, **changes):
    draft = draft_of(desk.corpus.rule.codebook) | changes
    draft["labels"] = [label for label in draft["labels"] if label["name"] not in (dropped or {})]
    return publish_rule(desk.actor(), draft=draft | {"dropped": dropped or {}}, reason="Clearer.")


def live_through_everything(desk):
    objection = desk.object("fp-both", "M_Negative")
    desk.decide(objection)
    route(desk, 1)
    desk.add([record("late", "Negative N_Neutral", "Negative"), record("unreferenced", "", "Positive")])
    code_sentence(desk.actor("coder"), sentence_id=desk.id("in-test"), label="Negative")
    predict(desk, SCORES | {"late": 0.3})
    route(desk, 0.6, "tone")
    desk.decide(desk.object("fn", "Positive"))
    appeal_decision(desk.actor("reviewer2"), objection_id=objection, justification="It only reports.")
    desk.decide(objection, "rejected", by="adjudicator2")
    lock_evaluation(desk.actor(), model="tone", threshold=0.6, reason="Final.")
    route(desk, 0.15, "tone")
    predict(desk, {"tp-both": "Neutral", "tn": "Negative", "in-test": "Negative"}, model="words")
    route(desk, 0.5, "words")
    route(desk, 0.5)
    revise(desk, target=["Negative", "M_Negative", "N_Neutral"])
    revise(desk, dropped={"P_Neutral": None})
