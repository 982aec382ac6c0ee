"""Models' predictions for the small corpus."""

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.classifiers.predictions import import_predictions
from annotations.formats.dataset import Predictions, SourceFile

SCORES = {"tp-both": 0.9, "tp-one": 0.6, "fp-both": 0.7, "fp-one": 0.2, "fn": 0.4, "tn": 0.1, "in-test": 0.83}


def predict(desk, values=SCORES, model="tone", by=None):
    rows = [(record_id, value, line) for line, (record_id, value) in enumerate(values.items(), 2)]
    kind = "name" if isinstance(rows[0][1], str) else "score"
    files = [SourceFile("predictions.csv", "0" * 64, 1)]
    return import_predictions(desk.actor(by), Predictions(model, kind, rows, files))


def lock(desk, model="tone", threshold=0.5):
    return lock_evaluation(
        desk.actor("admin"), model=model, threshold=threshold, reason="Best on validation."
    )
