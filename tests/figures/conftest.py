import pytest

from tests.builders.questions import add_answers
from tests.desk import Desk, record


@pytest.fixture
def parties(db):
    """A corpus with a declared attribute, and one sentence that three coded."""
    left, hostile = (("party", "Left"),), (("party", "=<b>x</b>"),)
    return Desk.with_small_corpus(
        [
            record("a", "Negative Negative", "Negative", attributes=left),
            record("b", "Negative Positive", "Positive", attributes=left),
            record("c", "Positive Positive", "Negative", attributes=hostile),
            record("d", "Negative Negative Positive", "Positive"),
        ]
    )


@pytest.fixture
def complaints(db):
    """Two coders and a reference for each of three questions, of which only the first has a target."""

    def rows(**answers):
        return [
            record(name, reference=reference)._replace(labels=tuple(zip("ab", given, strict=False)))
            for name, (*given, reference) in answers.items()
        ]

    desk = Desk()
    add_answers(
        desk,
        has_references=True,
        tone=rows(
            x=("cross", "cross", "cross"), y=("cross", "furious", "furious"), z=("calm", "calm", "calm")
        ),
        about=rows(x=("delay", "delay | staff", "delay"), y=("delay", "delay", "price"), z=("",)),
        reply=rows(x=("yes", "yes", "yes"), y=("no", "no", "yes"), z=("yes", "no", "no")),
    )
    desk.seat_the_cast()
    return desk
