import pytest
from django.utils.html import strip_tags

from annotations.codebook.drafts import codebook_from_draft
from annotations.codebook.question import NONE_OF_THESE, NOT_ASKED, stored_answer
from annotations.templatetags.prigovor import chip
from tests.builders.questions import COMPLAINTS

ABOUT = codebook_from_draft(COMPLAINTS).find("about")


@pytest.mark.parametrize(
    ("answer", "text", "chips"),
    [
        (ABOUT.find("price | staff"), "staff price", 2),
        (stored_answer(["price", "staff"]), "staff price", 2),
        (stored_answer(["gone", "delay"]), "delay gone, to be recoded", 2),
        (NONE_OF_THESE, "none of these", 1),
        (NOT_ASKED, "not asked", 0),
        ("", "no reference", 0),
    ],
)
def test_an_answer_is_shown_as_its_labels(answer, text, chips):
    html = chip({}, answer, ABOUT)
    assert (strip_tags(html), html.count('class="chip')) == (text, chips)
