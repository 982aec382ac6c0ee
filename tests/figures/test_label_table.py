import json
from dataclasses import replace

import pytest
from django.core.management import CommandError

from annotations.actions.coding.reconciliation import reconcile_sentence
from annotations.queries.figures.label_table import label_table
from tests.builders.predictions import predict
from tests.desk import Desk, command, record
from tests.pages import assert_counts_open_as_many_sentences, downloaded, visit, words


def test_a_coder_is_compared_with_the_reference_of_each_sentence_that_they_labelled(desk):
    table = label_table(desk.reading(), "coder:b")

    assert table.cells == {
        ("Negative", "M_Negative"): 1,
        ("M_Negative", "Negative"): 1,
        ("N_Neutral", "Negative"): 1,
        ("P_Neutral", "P_Neutral"): 1,
        ("M_Negative", "N_Neutral"): 1,
        ("Positive", "M_Positive"): 1,
    }
    assert (table.accuracy.numerator, table.accuracy.denominator) == (1, 6)
    assert table.excluded_by == {"no_reference": 1}


def test_a_tie_has_no_majority_and_is_counted(desk):
    table = label_table(desk.reading(), "majority", "all")

    assert table.cells == {
        ("N_Neutral", "Negative"): 1,
        ("M_Negative", "N_Neutral"): 1,
        ("Negative", "Negative"): 1,
    }
    assert table.excluded_by == {"no_majority": 5, "too_few_coders": 1}


def test_two_coders_majority_has_no_rate_even_after_reconciliation(db):
    desk = Desk.with_small_corpus(
        [record("same", "Negative Negative", "Negative"), record("split", "Negative Positive", "Positive")]
    )
    majority, coder = (label_table(desk.reading(), rater) for rater in ("majority", "coder:a"))

    assert (majority.total, majority.accuracy.value, majority.macro_f1) == (1, None, None)
    assert "No rate is given" in words(visit(desk, "label_table"))
    assert "100" not in words(visit(desk, "label_table"))
    assert coder.accuracy.value == 0.5


def test_several_labels_have_a_row_each_with_their_own_ties(complaints):
    table = label_table(complaints.reading().on("about"), "majority")

    assert table.cells == {
        ("delay", "tp"): 1,
        ("delay", "fp"): 1,
        ("staff", "tie"): 1,
        ("staff", "tn"): 1,
        ("price", "tn"): 1,
        ("price", "fn"): 1,
    }
    assert table.excluded_by == {"not_asked": 1}
    assert table.macro_f1 is None  # two coders' majority overrules nobody
    rows = replace(table, by_construction=False).rows
    assert [(row.name, row.f1) for row in rows] == [("delay", 2 / 3), ("staff", None), ("price", 0)]


@pytest.mark.parametrize("question", ["tone", "about", "reply"])
@pytest.mark.parametrize("rater", ["majority", "coder:b"])
def test_every_count_opens_its_sentences_under_every_question(complaints, question, rater):
    assert_counts_open_as_many_sentences(complaints, "label_table", question=question, rater=rater)


@pytest.mark.parametrize("rater", ["majority", "coder:coder", "model:llm"])
def test_every_count_opens_its_sentences_also_at_an_earlier_entry(desk, rater):
    predict(desk, {"tp-both": "Negative", "fn": "Positive", "tn": "Positive", "in-test": "Positive"}, "llm")
    desk.code("unreferenced", "Positive")
    reconcile_sentence(
        desk.actor("adjudicator"), sentence_id=desk.id("unreferenced"), label="Negative", reason="So."
    )
    then, before = desk.corpus.head, downloaded(desk, "label_table", "labels", rater=rater, split="all")
    desk.decide(desk.object("fn", "Positive"))
    desk.add([record("tn")._replace(labels=(("coder", "Negative"),))], has_references=False)

    assert downloaded(desk, "label_table", "labels", rater=rater, split="all", as_of=then) == before
    assert downloaded(desk, "label_table", "labels", rater=rater, split="all") != before
    for as_of in ("", then):
        assert_counts_open_as_many_sentences(desk, "label_table", rater=rater, split="all", as_of=as_of)


def test_a_models_test_answers_are_withheld(desk):
    predict(desk, {"tn": "Positive", "in-test": "Positive"}, "llm")
    table = label_table(desk.reading(model="llm"), "model", "test")
    assert (table.total, table.excluded_by) == (0, {"withheld": 1})


def test_an_open_page_is_told_of_a_correction(desk):
    def update(shown):
        return desk.client("auditor").get(
            desk.url("label_table"), {"shown": shown}, headers={"HX-Request": "true"}
        )

    objection = desk.object("fn", "N_Neutral")
    shown = desk.corpus.head
    assert update(shown).status_code == 204
    desk.decide(objection)
    assert update(shown).context["compared"].cells["N_Neutral", "N_Neutral"] == 1


def test_many_labels_are_shown_as_their_largest_confusions(db, tmp_path):
    rows = [f"{n},Text {n},topic {n % 77},topic {(n + 1) % 77}" for n in range(78)]
    (path := tmp_path / "topics.csv").write_text("\n".join(["id,text,final,coder1", *rows]))
    command("import_labels", path, "--corpus", "desk")
    (desk := Desk()).seat_the_cast()

    page = visit(desk, "label_table")
    assert page.context["compared"].largest_confusions[0] == ("topic 0", "topic 1", 2)
    assert "These are 20 of the 77 pairs" in words(page)
    assert len(downloaded(desk, "label_table", "labels")) == 77


def test_the_command_and_the_api_give_the_same_table(complaints):
    printed = json.loads(command("confusion", "desk", "--question", "reply", "--rater", "coder:b", "--json"))

    assert printed == complaints.api("auditor", "confusion?question=reply&rater=coder:b").json()
    assert printed["by_label"]["cells"] == {"yes": {"yes": 1, "no": 1}, "no": {"no": 1}}
    assert not {"tp", "threshold", "rates"} & set(printed)
    assert "yes: yes 1, no 1" in command("confusion", "desk", "--question", "reply", "--rater", "coder:b")
    with pytest.raises(CommandError, match="No coder “z”"):
        command("confusion", "desk", "--rater", "coder:z")
