import pytest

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
