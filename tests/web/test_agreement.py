from tests.builders.versions import revise
from tests.web.pages import visit, words


def test_a_pair_of_coders_opens_the_sentences_on_which_both_labels_count(desk):
    revise(desk, drop={"P_Neutral": None})
    page = visit(desk, "agreement")
    listed = visit(desk, "sentences", split="validation", coder=["a", "b"]).context["table"].page
    assert page.context["heat_map"][0][1][1][1].n == listed.paginator.count == 5
    assert "coder=a&amp;coder=b" in page.text


def test_agreement_without_a_second_coder_is_undefined_and_says_why(desk):
    assert "undefined here: no sentence has labels from two" in words(visit(desk, "agreement", split="test"))
