from tests.pages import assert_counts_open_as_many_sentences, cells, downloaded, visit, words


def test_the_counts_of_a_subgroup_open_its_sentences(parties):
    assert_counts_open_as_many_sentences(parties, "subgroups")


def test_subgroups_keep_the_unrecorded_apart_and_users_text_as_text(parties):
    rows = downloaded(parties, "subgroups", "subgroups")
    assert [(row["value"], cells(row)) for row in rows] == [
        ("'=<b>x</b>", (0, 0, 1, 0)),
        ("Left", (1, 1, 0, 0)),
        ("not recorded", (0, 1, 0, 0)),
    ]
    page = visit(parties, "subgroups")
    assert "<b>x</b>" not in page.text
    assert "Left 50.0% few 1 of 2" in words(page)


def test_without_a_declared_attribute_nothing_is_guessed(desk):
    assert "No attribute was declared" in words(visit(desk, "subgroups"))
