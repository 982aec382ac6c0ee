import pytest

from tests.desk import Desk, record
from tests.pages import visit, words

PAGES = ("confusion", "thresholds", "history", "sensitivity", "subgroups")


def corpus_of(*labels, reference=""):
    only = record("only", " ".join(labels), reference, attributes=(("party", "Left"),))
    return Desk.with_small_corpus([only], has_references=bool(reference))


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["Negative"], "no sentence has labels from enough coders"),
        (["Negative", "Positive"], "the sentences that could be compared have no reference label"),
    ],
)
def test_an_empty_table_names_what_is_lacking(db, labels, cause):
    desk = corpus_of(*labels)
    for page in PAGES:
        assert words(visit(desk, page)).count(f"There is no table yet: {cause}") == 1, page


def test_a_tie_is_not_blamed_on_missing_answers(db):
    desk = corpus_of("Negative", "Positive", reference="Negative")
    assert "There is no table yet: the coders are tied" in words(visit(desk, "label_table"))


def test_withheld_rates_are_explained_once_and_before_the_table(db):
    desk = corpus_of("Negative", "Negative")
    for page in (*PAGES, "label_table"):
        shown = visit(desk, page).text
        assert shown.count("No rate is given") == 1, page
        assert shown.index("No rate is given") < shown.index("<table"), page


def test_figures_of_the_past_say_so_once(desk):
    for page in ("confusion", "label_table", "thresholds", "sensitivity", "subgroups"):
        assert words(visit(desk, page, as_of=2)).count("as it stood at entry 2") == 1, page
