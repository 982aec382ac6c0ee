import pytest
from django.core.management import CommandError

from annotations.actions.disputes.objections import appeal_decision, file_objection
from annotations.actions.disputes.reviews import undo_confirmation
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.queries.figures.changes import figures_moved_since
from annotations.queries.figures.confusion import confusion
from annotations.queries.figures.label_table import label_table
from annotations.refusals import Conflict, Invalid
from tests.builders.disputes import Outsider
from tests.builders.forms import Form
from tests.builders.hand_over import moved
from tests.builders.model_labels import bare_texts, bring, confirm, queue, reference, route
from tests.builders.predictions import predict
from tests.builders.questions import complaints, under
from tests.desk import Desk, command, record

CONFIRMED = ("bad", "model_confirmed")


@pytest.fixture
def labelled(db):
    desk = bare_texts()
    bring(desk)
    route(desk)
    return desk


def undo(desk, record_id, by="reviewer"):
    return undo_confirmation(desk.actor(by), sentence_id=desk.id(record_id))


def queue_page(desk, query=""):
    return Form(desk.client("reviewer").get(f"{desk.url('review_queue')}?{query}"))


def test_confirming_makes_the_label_the_reference_and_undoing_takes_it_back(labelled):
    entry = confirm(labelled, "a")
    assert (reference(labelled, "a"), entry.new_value, entry.facts["model"]) == (CONFIRMED, "bad", "llm@1")
    assert figures_moved_since(labelled.corpus, entry.number - 1)
    undo(labelled, "a")
    assert (reference(labelled, "a"), queue(labelled)) == (None, ["a", "b", "d"])
    labelled.add([record("a", reference="odd", split="")])
    assert reference(labelled, "a") == ("odd", "two_coders")
    assert labelled.faults() == []


def test_it_stays_while_someone_else_has_confirmed_or_contested_it(labelled):
    for name in "ab":
        confirm(labelled, name)
    confirm(labelled, "a", by="reviewer2")
    labelled.object("b", "fine", by="reviewer2")
    for name in "ab":
        with pytest.raises(Conflict, match="so it stays"):
            undo(labelled, name)
    undo(labelled, "a", by="reviewer2")
    assert reference(labelled, "a") == CONFIRMED
    undo(labelled, "a")
    assert (reference(labelled, "a"), labelled.faults()) == (None, [])


def test_it_replaces_no_reference_and_goes_round_neither_an_objection_nor_coders(labelled):
    labelled.add([record("a", reference="odd", split="")])
    labelled.object("b", "fine")
    bring(labelled, "c,odd,,", model="other")
    labelled.code("c", "fine")
    confirm(labelled, "a")
    confirm(labelled, "b", by="reviewer2")
    confirm(labelled, "c", model="other")
    assert [reference(labelled, name) for name in "abc"] == [("odd", "two_coders"), None, None]


def test_confirmed_and_corrected_labels_are_kept_apart_from_blind_references_for_that_model_only(
    labelled, tmp_path
):
    labelled.add([record("c", reference="bad", split="")])
    confirm(labelled, "a")
    confirm(labelled, "d")
    labelled.decide(labelled.object("b", "fine"))
    for model in ("llm", "other"):
        bring(labelled, "a,bad,,", "b,bad,,", "c,fine,,", "d,bad,,", model=model)
    for model in ("llm@1", "llm@2"):
        table, classes = (
            confusion(labelled.reading(model=model)),
            label_table(labelled.reading(model=model), "model"),
        )
        assert (table.table.cells, classes.total) == ((0, 0, 1, 0), 1)
        for figure in (table.as_json(), classes.as_json()):
            checked = figure["checked"]
            assert figure["excluded_by"] == {"checked": 3}
            assert (checked["n"], checked["confirmed"], checked["agreeing"]["numerator"]) == (3, 2, 2)
            assert any("agrees with 2 of these 3" in each for each in figure["caveats"])
    assert labelled.cells(model="other") == (2, 1, 1, 0)
    assert labelled.faults() == moved(labelled, tmp_path).faults() == []


def test_the_adjudicator_sees_what_the_objection_is_to(labelled):
    case = labelled.object("b", "fine")
    assert "It mocks b." in labelled.client("adjudicator").get(labelled.url("objection", case)).text


def test_corrections_alone_give_no_rate(labelled):
    labelled.decide(labelled.object("b", "fine"))
    assert confusion(labelled.reading()).as_json()["checked"]["agreeing"]["value"] is None


def test_a_confirmed_label_outlasts_an_appeal_an_import_and_the_models_withdrawal(labelled):
    for name in "ab":
        confirm(labelled, name)
    case = labelled.decide(labelled.object("a", "fine")).objection
    appeal_decision(labelled.actor("reviewer2"), objection_id=case, justification="j")
    labelled.decide(case, "rejected", by="adjudicator2")
    labelled.add([record("b", reference="odd", split="")])
    number = labelled.reading().model.entry
    assert (
        "confirming a model’s label stay"
        in labelled.client("admin").get(labelled.url("withdraw_import", number)).text
    )
    withdraw_import(labelled.actor("admin"), number=number, reason="r")
    assert [reference(labelled, name) for name in "ab"] == [("bad", "appeal"), CONFIRMED]
    bring(labelled)
    assert confusion(labelled.reading(model="llm")).excluded_by["checked"] == 2
    assert labelled.faults() == []


def test_a_label_that_was_not_in_view_is_not_confirmed(db):
    desk = bare_texts()
    bring(desk, "a,bad,,", "b,bad,,")
    seen = desk.corpus.head
    bring(desk, "a,fine,,", "b,bad,,")
    with pytest.raises(Conflict):
        confirm(desk, "a", seen_entry=seen)
    confirm(desk, "b", seen_entry=seen)
    late = desk.actor("reviewer2", seen_entry=seen)
    with pytest.raises(Conflict):
        file_objection(late, sentence_id=desk.id("b"), label="odd", justification="j")


def test_a_page_confirms_what_it_showed_once_and_is_undone_as_one(labelled):
    form = queue_page(labelled)
    assert "It insults a." in form.html
    bring(labelled, "a,odd,,", model="other")
    assert "Tick the sentences" in form.press("confirm_ticked").html
    form.press("confirm_listed")
    head, done = labelled.corpus.head, form.press("confirm_listed")
    assert labelled.corpus.head == head
    assert [reference(labelled, name) for name in "abcd"] == [CONFIRMED, CONFIRMED, None, CONFIRMED]
    labelled.object("d", "fine", by="reviewer2")
    done.press("undo_together")
    assert [reference(labelled, name) for name in "abd"] == [None, None, CONFIRMED]
    assert labelled.faults() == []


def test_a_page_with_an_out_of_date_row_confirms_nothing_and_keeps_the_ticks(labelled):
    form, ticked = queue_page(labelled), [labelled.id("a"), labelled.id("b")]
    labelled.object("b", "fine", by="reviewer2")
    refused = form.press("confirm_ticked", ticked=ticked)
    assert (refused.response.status_code, reference(labelled, "a")) == (409, None)
    assert refused["ticked"] == [str(ticked[0])]
    refused.press("confirm_ticked")
    assert (reference(labelled, "a"), reference(labelled, "d")) == (CONFIRMED, None)


def test_a_topic_models_labels_are_the_queue_where_there_is_no_target(db):
    desk = bare_texts(target=())
    bring(desk)
    assert queue(desk, "order=doubt") == ["b", "c", "a", "d"]
    assert queue(desk, "order=score") == ["a", "c", "b", "d"]
    entry = desk.api("reviewer", "reviews", {"record_ids": ["a", "c"]}).json()["entry"]
    assert (reference(desk, "c"), queue(desk)) == (("fine", "model_confirmed"), ["b", "d"])
    assert "2 of 4 labels checked" in queue_page(desk).html
    assert (
        "agrees with 2 of these 2" in desk.client("admin").get(desk.url("label_table"), {"model": "llm"}).text
    )
    assert desk.api("reviewer", "reviews/undo", {"entry": entry}).status_code == 201
    assert queue(desk) == ["a", "b", "c", "d"]


def test_an_answer_with_several_labels_to_another_question_is_confirmed(db):
    desk = complaints()
    desk.api("admin", "models/topics/predictions?question=about", [{"id": "a", "label": "staff | delay"}])
    queue_page(desk, "model=topics").press("confirm_listed")
    assert under(desk, "about").standing.reference.name == "delay | staff"
    assert desk.faults() == []


def test_a_group_of_several_labels_is_no_reference(desk):
    desk.add([record("bare")])
    predict(desk, {"bare": "Negative"})
    assert (
        "confirming sets no reference"
        in desk.client("reviewer").get(desk.url("sentence", desk.id("bare"))).text
    )
    confirm(desk, "bare")
    assert reference(desk, "bare") is None


@pytest.mark.parametrize(("order", "expected"), [("age", "abde"), ("score", "bdea"), ("doubt", "aedb")])
def test_the_order_holds_from_one_sentence_to_the_next(db, order, expected):
    desk = bare_texts("abcde")
    bring(desk, "a,0.5", "b,0.9", "c,0.49", "d,0.8", "e,0.6", columns="id,score")
    route(desk)
    client, met = desk.client("reviewer"), ""
    response = client.post(f"{desk.url('review_queue')}?order={order}", follow=True)
    while "seen" in response.context and len(met) < 9:
        met += response.context["seen"].record_id
        response = client.post(response.wsgi_request.get_full_path(), {"step": "confirm"}, follow=True)
    assert met == expected


def test_doubt_in_a_label_with_a_score_is_nearness_to_the_threshold_from_either_side(db):
    desk = bare_texts()
    bring(desk, "a,bad,0.9", "b,fine,0.45", "c,bad,0.6", "d,fine,0.2", columns="id,label,score")
    assert queue(desk, "model=llm&order=doubt") == ["b", "c", "d", "a"]


def test_votes_are_ordered_too(desk):
    assert queue(desk, "order=score") == ["tp-both", "fp-both", "in-train", "tp-one", "fp-one"]
    assert queue(desk, "order=doubt")[:2] == ["tp-one", "fp-one"]


def test_the_checked_models_label_stands_when_the_objection_to_it_is_rejected(labelled):
    bring(labelled, "b,odd,,It puzzles b.", model="other")
    filing = {"sentence_id": labelled.id("b"), "label": "fine", "justification": "j", "model": "other"}
    case = file_objection(labelled.actor("reviewer"), **filing).objection
    bring(labelled, "a,odd,,", model="third")
    assert "It puzzles b." in labelled.client("adjudicator").get(labelled.url("objection", case)).text
    entry = labelled.decide(case, "rejected")
    assert reference(labelled, "b") == ("odd", "model_confirmed")
    assert figures_moved_since(labelled.corpus, entry.number - 1)
    assert confusion(labelled.reading(model="other")).excluded_by["checked"] == 1
    appeal_decision(labelled.actor("reviewer"), objection_id=case, justification="j")
    labelled.decide(case, by="adjudicator2")
    assert (reference(labelled, "b"), labelled.faults()) == (("fine", "appeal"), [])


def test_the_label_stands_too_when_its_correction_is_reversed_on_appeal(labelled):
    case = labelled.decide(labelled.object("b", "fine")).objection
    appeal_decision(labelled.actor("reviewer2"), objection_id=case, justification="j")
    labelled.decide(case, "rejected", by="adjudicator2")
    assert (reference(labelled, "b"), labelled.faults()) == (CONFIRMED, [])


def test_the_models_own_label_is_no_objection_to_it(labelled):
    with pytest.raises(Invalid, match="Confirm it"):
        labelled.object("b", "bad")


def test_a_reference_that_was_set_with_a_score_in_view_is_kept_apart(db):
    desk = bare_texts()
    bring(desk, "a,0.9", "b,0.8", columns="id,score")
    route(desk)
    desk.decide(desk.object("a", "bad"))
    desk.decide(desk.object("b", "fine"), "rejected")
    table = confusion(desk.reading())
    assert (table.table.total, table.excluded_by["checked"], reference(desk, "b")) == (0, 1, None)
    assert desk.faults() == []


def test_a_notice_holders_correction_is_kept_apart_and_their_failed_objection_confirms_nothing(labelled):
    for name, outcome in (("a", "upheld"), ("b", "rejected")):
        holder = Outsider(labelled, name).actor()
        filed = file_objection(holder, sentence_id=labelled.id(name), label="fine", justification="j")
        labelled.decide(filed.objection, outcome)
    table = confusion(labelled.reading())
    assert (table.table.total, table.excluded_by["checked"]) == (0, 1)
    assert (reference(labelled, "b"), queue(labelled), labelled.faults()) == (None, ["b", "d"], [])


def test_the_overview_leads_to_the_labels_that_wait(db):
    desk = bare_texts(target=())
    bring(desk)
    confirm(desk, "a")
    tasks = desk.client("reviewer").get(desk.url("overview")).context["tasks"]
    assert [task.says for task in tasks][:1] == ["3 labels of the model llm@1 wait to be checked"]
    assert "too few coders" not in desk.client("admin").get(desk.url("overview")).text
    page = desk.client("admin").get(desk.url("model", desk.reading(model="llm").model.pk)).text
    assert "no reference that was set without this model in view" in page


def test_a_models_labels_in_the_file_of_texts_are_not_taken_for_references(db, tmp_path):
    file = tmp_path / "monday.csv"
    file.write_text("id,text,label,confidence\na,Rude.,bad,0.9\nb,Kind.,fine,0.6\n")
    with pytest.raises(CommandError, match="may be a model’s"):
        command("import_labels", file, "--corpus", "desk")
    command("import_labels", file, "--corpus", "desk", "--reference=", "--labels", "bad,fine")
    command("import_predictions", file, "--corpus", "desk", "--model", "llm")
    desk = Desk()
    desk.seat_the_cast()
    assert queue(desk) == ["a", "b"]
    command("import_labels", file, "--corpus", "desk", "--reference", "label")
    assert reference(desk, "a") == ("bad", "imported")


def test_a_model_with_scores_and_labels_has_a_table_whose_counts_open_their_sentences(db):
    desk = bare_texts()
    desk.add([record(name, reference="bad", split="") for name in "abc"])
    bring(desk, "a,bad,0.9", "b,odd,0.2", "c,,0.1", columns="id,label,score")
    client = desk.client("admin")
    compared = client.get(desk.url("label_table"), {"rater": "model:llm@1"}).context["compared"]
    assert (+compared.cells, compared.excluded_by["no_answer"]) == ({("bad", "bad"): 1, ("bad", "odd"): 1}, 2)
    listed = desk.api("admin", "sentences?model=llm&rater=model&row=bad&column=odd").json()["items"]
    assert [each["record_id"] for each in listed] == ["b"]


def test_the_built_in_model_does_not_push_an_imported_one_out_of_the_queue(db):
    desk = bare_texts(target=())
    bring(desk)
    bring(desk, "a,odd,,", model="built-in")
    confirm(desk, "a")
    assert (reference(desk, "a"), queue(desk)) == (CONFIRMED, ["b", "c", "d"])
