import pytest

from tests.builders.questions import add_answers
from tests.desk import Desk, record


@pytest.mark.parametrize(("sent", "read"), [(["delay", "staff"], "delay | staff"), ([], "none of these")])
def test_an_objection_through_the_api_takes_a_list_of_labels(db, sent, read):
    desk = Desk()
    add_answers(desk, has_references=True, tone=[record("a", "", "cross")], about=[record("a", "", "price")])
    desk.seat_the_cast()
    body = {"question": "about", "label": sent, "justification": "Both are named."}
    assert desk.api("reviewer", "sentences/a/objections", body).json()["label"] == read
