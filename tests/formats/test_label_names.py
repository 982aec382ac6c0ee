import pytest

from annotations.formats.sources.label_names import in_natural_order, label_key, propose_target


@pytest.mark.parametrize(
    ("labels", "target"),
    [
        (["Negative", "M_Negative", "N_Neutral", "Positive"], ["Negative", "M_Negative"]),
        (["toxic", "not toxic", "non-toxic"], ["toxic"]),
        (["-1", "0", "1"], ["-1"]),
        (["0", "1"], ["1"]),
        (["0", "1", "2"], []),
        (["sport", "politics"], []),
        (["negative", "very negative"], []),
    ],
)
def test_a_target_is_proposed_only_where_it_is_obvious(labels, target):
    assert propose_target(labels) == target


def test_numbers_are_ordered_by_value():
    assert in_natural_order(["class 10", "10", "-1", "Class 2", "2", "-2"]) == [
        "-2",
        "-1",
        "2",
        "10",
        "Class 2",
        "class 10",
    ]


def test_stray_spaces_capitals_and_a_full_stop_do_not_make_a_new_label():
    assert label_key(" Very\u00a0 GOOD.") == label_key("very good")
    assert len({label_key(name) for name in ("1", "01", "1.1", "1.10", "10")}) == 5
