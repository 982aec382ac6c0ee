"""A small corpus to which everything that can move a table has happened."""

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.coding.labels import code_sentence
from annotations.actions.disputes.objections import appeal_decision
from tests.builders.predictions import SCORES, predict
from tests.builders.versions import revise, route_by
from tests.desk import record


def live_through_everything(desk):
    objection = desk.object("fp-both", "M_Negative")
    desk.decide(objection)
    route_by(desk, threshold=1)
    desk.add([record("late", "Negative N_Neutral", "Negative"), record("unreferenced", "", "Positive")])
    code_sentence(desk.actor("coder"), sentence_id=desk.id("in-test"), label="Negative")
    predict(desk, SCORES | {"late": 0.3})
    route_by(desk, "tone", 0.6)
    desk.decide(desk.object("fn", "Positive"))
    appeal_decision(desk.actor("reviewer2"), objection_id=objection, justification="It only reports.")
    desk.decide(objection, "rejected", by="adjudicator2")
    lock_evaluation(desk.actor(), model="tone", threshold=0.6, reason="Final.")
    route_by(desk, "tone", 0.15)
    predict(desk, {"tp-both": "Neutral", "tn": "Negative", "in-test": "Negative"}, model="words")
    route_by(desk, "words", 0.5)
    route_by(desk, threshold=0.5)
    revise(desk, target=["Negative", "M_Negative", "N_Neutral"])
    revise(desk, drop={"P_Neutral": None})
