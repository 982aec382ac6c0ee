import pytest

from tests.builders.versions import revise
from tests.desk import SMALL, Desk, command
from tests.pages import assert_counts_open_as_many_sentences, downloaded, visit, words


def test_a_pair_of_coders_opens_the_sentences_on_which_both_labels_count(desk):
    revise(desk, drop={"P_Neutral": None})
    page = visit(desk, "agreement")
    listed = visit(desk, "sentences", split="validation", coder=["a", "b"]).context["table"].page
    assert page.context["heat_map"][0][1][1][1].n == listed.paginator.count == 5
    assert "coder=a&amp;coder=b" in page.text


def test_agreement_without_a_second_coder_is_undefined_and_says_why(desk):
    assert "undefined here: no sentence has labels from two" in words(visit(desk, "agreement", split="test"))


@pytest.fixture
def plain(db, tmp_path):
    """Labels without order or groups, and no references but those of unanimous coders."""
    pairs = ["spam,spam"] * 4 + ["ham,ham"] * 4 + ["spam,ham", "ham,spam"]
    file = tmp_path / "mail.csv"
    file.write_text("id,text,a,b\n" + "".join(f"{n},Text {n},{pair}\n" for n, pair in enumerate(pairs)))
    command("import_labels", file, "--corpus", "desk", "--coders", "a,b", "--target", "spam")
    desk = Desk()
    desk.seat_the_cast()
    return desk


def test_each_coder_is_compared_with_the_others_and_not_with_their_own_vote(plain):
    rows = downloaded(plain, "agreement", "coders")
    assert [(row["coder"], row["against"], row["kappa"]) for row in rows] == [
        ("a", "other_coders", "0.6"),
        ("b", "other_coders", "0.6"),
    ]
    shown = words(visit(plain, "agreement"))
    assert "a 10 80.0% 8 of 10 49.0% – 94.3% 0.600" in shown
    assert "Same as the imported reference" not in shown


def test_there_are_no_figures_on_groups_or_order_that_the_rule_lacks(plain):
    for page in ("agreement", "report_file"):
        shown = visit(plain, page, level="groups").getvalue().decode()
        assert "On labels" in shown and "On groups" not in shown and "Ordinal α" not in shown
    assert "mark them as a scale" in words(visit(plain, "agreement"))
    assert "On groups" not in command("agreement", "desk")
    assert {row["level"] for row in downloaded(plain, "agreement", "agreement")} == {"labels"}


def test_counts_against_imported_references_open_their_sentences(db):
    desk = Desk.with_small_corpus([each._replace(path=each.path and "imported") for each in SMALL])
    desk.decide(desk.object("tp-one", "Negative"))
    assert "Same as the imported reference" in words(visit(desk, "agreement"))
    assert_counts_open_as_many_sentences(desk, "agreement")


def test_counts_leave_out_labels_whose_meaning_changed(desk):
    revise(desk, edit={"N_Neutral": {"meaning_changed": True}})
    desk.code("tp-one", "Negative")
    assert_counts_open_as_many_sentences(desk, "agreement")
