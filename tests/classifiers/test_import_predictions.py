import pytest

from annotations.actions.classifiers import predictions
from annotations.actions.importing.imports import preview_batch
from annotations.actions.rules.policies import publish_policy
from annotations.formats import spool
from annotations.models import Batch, ModelVersion, Prediction
from annotations.problems import BadFile
from annotations.queries.figures.confusion import confusion, confusion_by
from annotations.queries.importing.passport import passports
from annotations.refusals import Invalid, NotAllowed
from tests.builders.predictions import SCORES, predict
from tests.desk import dataset, record


def test_scores_give_a_table_and_a_sentence_without_one_is_not_scored(desk):
    imported = predict(desk)
    assert desk.cells(model="tone", threshold=0.6) == (2, 1, 1, 2)
    assert confusion(desk.reading(model="tone")).excluded_by == {"no_prediction": 1}
    assert imported.not_scored == 2


def test_predictions_become_neither_votes_nor_references(desk):
    before = desk.cells(), desk.see("unreferenced").standing
    predict(desk, {"unreferenced": "M_Negative", "tn": "M_Negative"})
    assert (desk.cells(), desk.see("unreferenced").standing) == before


@pytest.mark.parametrize(
    ("values", "kind", "cells"),
    [
        ({"tp-one": "negative", "fn": "Positive"}, "group", (1, 0, 1, 0)),
        ({"tp-one": "Negative", "fn": "m_negative"}, "label", (2, 0, 0, 0)),
    ],
)
def test_a_file_whose_values_are_all_group_names_holds_groups(desk, values, kind, cells):
    assert predict(desk, values).model.kind == kind
    assert desk.cells(model="tone") == cells


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"tn": 0.1, "nobody": 0.5}, "line 3: No sentence in this corpus has the id “nobody”"),
        ({"tn": "Neutral", "fn": "Netural"}, "line 3: “Netural” is neither a label"),
        ({"tn": "Neutral", "fn": "M_Negative"}, "line 2: “Neutral” is a group, but other lines hold labels"),
    ],
)
def test_a_faulty_line_refuses_the_whole_file(desk, values, message):
    with pytest.raises(BadFile, match=message) as refused:
        predict(desk, values)
    assert len(refused.value.problems) == 1
    assert not Prediction.objects.exists()


def test_the_same_predictions_change_nothing_and_changed_ones_make_a_version(desk):
    predict(desk)
    head = desk.corpus.head
    again = predict(desk, dict(reversed(SCORES.items())))
    assert (again.entry, again.model.version, desk.corpus.head) == (None, 1, head)
    assert predict(desk, SCORES | {"fn": 0.95}).model.version == 2
    assert desk.cells(model="tone") == (3, 1, 0, 2)
    assert desk.cells(model="tone@1") == (2, 1, 1, 2)


def test_earlier_predictions_again_take_the_place_of_wrong_ones(desk):
    for scores in (SCORES, SCORES | {"fn": 0.95}, SCORES):
        version = predict(desk, scores).model.version
    assert (version, desk.cells(model="tone")) == (3, (2, 1, 1, 2))


def test_a_preview_moves_the_table_of_the_model_that_routes_as_the_import_does(desk):
    predict(desk)
    publish_policy(
        desk.actor(),
        votes=["Negative"],
        min_coders=2,
        threshold=0.5,
        model="tone",
        purpose="Tone.",
        reason="New.",
    )
    records = [record("fn", reference="Positive"), record("new", "Negative Negative", "Negative")]
    previewed = preview_batch(None, desk.slug, dataset(records)).table_moves
    assert previewed == desk.add(records).table_moves
    assert "missed 1 → 0, rightly not sent 2 → 3" in previewed[0]


def test_only_an_admin_imports_predictions(desk):
    with pytest.raises(NotAllowed):
        predict(desk, by="auditor")
    assert predict(desk, by="admin").entry.actor == "admin"


@pytest.mark.parametrize("name", [" ", "tone@2", "x" * 101, "a\x00b"])
def test_a_name_that_could_not_be_asked_for_again_is_refused(desk, name):
    with pytest.raises(Invalid):
        predict(desk, model=name)


def test_the_trail_vouches_for_every_prediction(desk, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 3)
    entry = predict(desk, SCORES | {"tn": -0.0, "fn": 1}).entry
    assert desk.faults() == []
    Prediction.objects.filter(score=0.6).update(score=0.5)
    assert desk.faults() == [
        f"Entry {entry.number}: the stored predictions are not the ones that it recorded."
    ]


def test_an_import_that_fails_half_way_leaves_nothing(desk, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError

    monkeypatch.setattr(predictions.trail, "append", fail)
    with pytest.raises(OSError):
        predict(desk)
    assert (Prediction.objects.count(), ModelVersion.objects.count(), Batch.objects.count()) == (0, 0, 1)


def test_predictions_are_no_batch_of_sentences(desk):
    entry = predict(desk).entry.number
    desk.add([record("later", "Negative Negative", "Negative")])
    assert [len(passport.splits) for passport in passports(desk.reading())] == [3, 1]
    assert len(confusion_by(desk.reading(), "all", "batch")) == 2
    assert desk.cells(as_of=entry, model="tone") == (2, 1, 1, 2)
    assert desk.faults() == []
