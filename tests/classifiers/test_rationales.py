import pytest

from annotations.actions.audit.erasures import erase_text
from annotations.models import Prediction
from annotations.problems import BadFile
from tests.builders.disputes import Outsider
from tests.builders.hand_over import moved
from tests.builders.model_labels import bare_texts, bring, confirm, more_texts, queue, reference, route
from tests.builders.predictions import lock
from tests.desk import command, record

pytestmark = pytest.mark.django_db


def output(desk, record_id):
    return desk.api("reviewer", f"sentences/{record_id}").json()["model_output"]


def test_a_row_keeps_its_label_score_confidence_and_rationale_and_the_score_routes():
    desk = bare_texts()
    columns = "id,Predicted label,probability,Certainty,Reasoning,tokens"
    imported, notes = bring(
        desk, "a,bad,0.8,55%,<b>Rude</b>,7", "b,fine,0.1,0.95,,7", "c,bad,,,,7", columns=columns
    )
    route(desk)
    assert output(desk, "a") == {
        "model": "llm@1",
        "label": "bad",
        "score": 0.8,
        "confidence": 0.55,
        "rationale": "<b>Rude</b>",
        "becomes_reference": True,
    }
    assert queue(desk) == ["a"]
    assert imported.describe()[1:4] == ["Labels beside the scores: 2.", "Confidences: 2.", "Rationales: 1."]
    assert "not stored: tokens" in notes[0]
    assert "left out, because “probability” is empty in them: 1" in notes[1]
    page = desk.client("reviewer").get(desk.url("sentence", desk.id("a"))).text
    assert all(part in page for part in ("From the model llm@1", "&lt;b&gt;Rude", "confidence 0.55"))
    assert desk.faults() == []


def test_a_confidence_never_routes():
    desk = bare_texts()
    bring(desk, "a,bad,0.1,", "b,fine,0.99,")
    route(desk)
    assert queue(desk) == ["a"]


@pytest.mark.parametrize(
    ("target", "columns", "rows", "message"),
    [
        (["bad"], "id,label,score", ["a,bad,0.97", "b,fine,0.93"], "as confidences are"),
        ([], "id,label,score", ["a,bad,0.97"], "name the column “confidence”"),
        (["bad"], "id,score,confidence", ["a,0.9,0.9"], "needs a column “label”"),
        (["bad"], "id,label,confidence", ["a,bad,high"], "line 2.*not a confidence"),
        (["bad"], "id,label,reason,rationale", ["a,bad,x,y"], "Keep only one"),
    ],
)
def test_a_doubtful_column_is_not_guessed_at(target, columns, rows, message):
    with pytest.raises(BadFile, match=message):
        bring(bare_texts(target=target), *rows, columns=columns)


def test_coders_notice_holders_exports_and_the_trail_never_have_the_rationale(tmp_path):
    desk = bare_texts()
    bring(desk)
    route(desk)
    confirm(desk, "b")
    holder, coder = Outsider(desk, "a"), desk.client("coder")
    shown = holder.client().get(f"/notice/{holder.notice.pk}/").text
    coding = coder.post(desk.url("coding"), {"step": "start"}, follow=True).text
    assert "Text of a." in shown
    assert "Text of a." in coding
    for name in ("export_audit", "export_labels"):
        command(name, desk.slug, "-o", tmp_path / f"{name}.csv")
    for text in (shown, coding, *(file.read_text() for file in tmp_path.glob("*.csv"))):
        assert not any(word in text for word in ("insults", "mocks"))
    assert {desk.api("coder", each).status_code for each in ("sentences/a", "sentences", "review-queue")} == {
        403
    }
    assert coder.get(desk.url("review_queue")).status_code == 403


def test_erasure_takes_a_texts_rationales_and_its_quotations_in_others(tmp_path):
    desk = bare_texts()
    bring(desk, "a,bad,0.9,It is rude.", "b,bad,0.6,Worse than Text of a. by far")
    erase_text(desk.actor("admin"), record_ids=["a"], reason="Asked.")
    again, _notes = bring(desk, "a,fine,0.9,It is polite.")
    rationales = list(Prediction.objects.order_by("id").values_list("rationale", flat=True))
    assert rationales == ["", "Worse than [erased]. by far", ""]
    assert "Rationales left out, because their text is erased: 1." in again.describe()
    assert desk.faults() == moved(desk, tmp_path).faults() == []


def test_an_edited_rationale_fails_verification():
    desk = bare_texts()
    bring(desk)
    Prediction.objects.filter(sentence=desk.id("a")).update(rationale="It is kind.")
    assert "predictions" in desk.faults()[0]


def test_a_withheld_prediction_is_neither_shown_nor_queued_nor_confirmed():
    desk = bare_texts(test="a")
    desk.add([record("known", reference="bad", split="test")])
    bring(desk, "a,bad,0.9,It insults a.", "known,bad,0.9,", "b,bad,0.6,")
    assert output(desk, "a") is None
    assert "insults" not in desk.client("admin").get(desk.url("sentence", desk.id("a"))).text
    assert queue(desk, "model=llm") == queue(desk, "model=llm&order=doubt") == ["b"]
    confirm(desk, "a")
    assert reference(desk, "a") is None
    lock(desk, "llm")
    assert output(desk, "a")["rationale"] == "It insults a."
    more_texts(desk, "e")
    assert output(desk, "e") is None
