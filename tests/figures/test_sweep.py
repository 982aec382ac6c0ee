from annotations.actions.classifiers.predictions import import_predictions
from annotations.formats.dataset import Predictions
from annotations.queries.figures.sweep import sweep_of
from annotations.stats.thresholds import at_threshold


def test_a_models_sweep_as_of_an_entry_uses_the_references_of_then(desk):
    scores = {"tp-both": 0.9, "fp-both": 0.7, "fn": 0.2, "tn": 0.2, "unreferenced": 0.8, "in-test": 0.9}
    rows = [(record_id, score, 1) for record_id, score in scores.items()]
    import_predictions(desk.actor("admin"), Predictions("m", "score", rows, []))
    before = desk.corpus.head
    desk.decide(desk.object("fp-both", "Negative"))

    def cells(as_of):
        sweep, _table = sweep_of(desk.reading(as_of, model="m"), "all")
        return at_threshold(sweep, 0.7).table.cells

    assert (cells(before), cells(None)) == ((1, 1, 1, 1), (2, 0, 1, 1))
