"""The label-by-label table says truly what it leaves out, and gives no rate that only counts corrections."""

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.queries.figures.label_table import label_table
from tests.builders.questions import add_answers
from tests.desk import Desk, record
from tests.pages import assert_counts_open_as_many_sentences, visit, words


def test_a_correction_gives_a_unanimous_majority_no_rate(db):
    desk = Desk.with_small_corpus([record(name, "Negative Negative", "Negative") for name in "abc"])
    desk.decide(desk.object("a", "Positive"))
    table = label_table(desk.reading(), "majority")

    assert (table.accuracy.value, table.macro_f1) == (None, None)
    assert "The reference differs from it in 1 of 3." in words(visit(desk, "label_table"))


def test_answers_and_references_that_await_recoding_are_left_out_as_that(complaints):
    draft = draft_of(complaints.corpus.rule.codebook)
    draft["questions"][0]["labels"][2]["meaning_changed"] = True
    publish_rule(complaints.actor(), draft=draft, reason="Stricter.")

    for rater, cause in (("majority", "recode"), ("coder:b", "recode"), ("coder:a", "reference_to_recode")):
        assert label_table(complaints.reading(), rater).excluded_by == {cause: 1}
        assert_counts_open_as_many_sentences(complaints, "label_table", rater=rater)


def test_accuracy_counts_the_ties_that_it_leaves_out(db):
    desk, answers = Desk(), {"x": ["delay", "delay", "price"], "y": ["delay", "delay | price"]}
    add_answers(
        desk,
        has_references=True,
        tone=[record(name, "cross cross", "cross") for name in answers],
        about=[
            record(name, reference="staff")._replace(labels=tuple(zip("abc", given, strict=False)))
            for name, given in answers.items()
        ],
    )
    desk.seat_the_cast()
    page = words(visit(desk, "label_table", question="about"))
    assert "0 of 1 answers match" in page and "for a tie on some label: 1." in page


def test_sentences_without_coders_have_no_answer_rather_than_too_few_coders(db):
    desk = Desk.with_small_corpus([record("a", "", "Negative")])
    assert label_table(desk.reading(), "majority").excluded_by == {"no_answer": 1}
