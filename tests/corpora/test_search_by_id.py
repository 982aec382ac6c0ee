import pytest

from annotations.queries.corpora.filters import Filters
from tests.desk import Desk, record

TEXTS = {"Sabor-ČL-017": "One.", "sabor-čl-170": "Two.", "Q7": "About the Sabor.", "50%_off": "Four."}


@pytest.mark.parametrize(
    ("sought", "expected"),
    [
        ("R-ČL-01", ["Sabor-ČL-017"]),
        (" čl- ", ["Sabor-ČL-017", "sabor-čl-170"]),
        ("SABOR", ["Sabor-ČL-017", "sabor-čl-170", "Q7"]),
        ("q7", ["Q7"]),
        ("0%_", ["50%_off"]),
        ("r%_", []),
        ('"-017', []),
    ],
)
def test_part_of_a_record_id_is_found_in_any_case_and_only_in_its_corpus(db, sought, expected):
    desk = Desk()
    desk.add([record(name, text=text) for name, text in TEXTS.items()])
    Desk("other").add([record("sabor-čl-017")])
    assert [seen.record_id for seen in Filters(q=sought).select(desk.reading())[:]] == expected
