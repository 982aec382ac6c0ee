import json

import pytest

from tests.builders.questions import add_answers
from tests.desk import Desk, command, record
from tests.pages import assert_counts_open_as_many_sentences, downloaded, visit, words

# The tone by coders a and b, then what each says that it is about.
FIRST = {
    "same": ("cross cross", "delay|staff delay|staff"),
    "subset": ("cross furious", "delay delay|staff"),
    "nothing": ("cross cross", "- -"),
    "apart": ("furious furious", "price -"),
    "one-asked": ("calm cross", "price price"),
    "calm": ("calm calm", ""),
}


def add(desk, rows):
    def about(name, answers):
        given = record(name, answers)
        return given._replace(
            labels=tuple((by, each.replace("-", "none of these")) for by, each in given.labels)
        )

    add_answers(
        desk,
        tone=[record(name, tone) for name, (tone, _) in rows.items()],
        about=[about(name, answers) for name, (_, answers) in rows.items()],
    )


@pytest.fixture
def desk(db):
    desk = Desk()
    add(desk, FIRST)
    desk.seat_the_cast()
    return desk


def test_only_coders_who_were_asked_count_and_none_of_these_is_an_answer(desk):
    answer = json.loads(command("agreement", "desk", "--question", "about", "--json"))
    labels = answer["labels"]
    assert (answer["answers"], labels["n"], labels["percent"]) == (9, 4, 0.5)
    assert (answer["excluded"], answer["not_asked"]) == (2, 1)
    # Of the 28 pairs among the 8 answers, 6 are the same and 3 are a subset, at distance 2/3.
    assert labels["masi_alpha"] == pytest.approx(1 - 7 * (2 / 3 + 1) / (19 + 3 * 2 / 3))
    assert labels["ordinal_alpha"] is None
    delay = labels["by_label"]["delay"]
    assert (delay["n"], delay["unanimous"], delay["alpha"]) == (2, 2, 1)
    assert desk.api("auditor", "agreement?question=about").json() == answer


def test_every_question_has_only_the_figures_of_its_kind(desk):
    rows = downloaded(desk, "agreement", "reliability")
    special = {
        (row["question"], name) for row in rows for name in ("ordinal_alpha", "masi_alpha") if row[name]
    }
    assert (len(rows), special) == (3, {("tone", "ordinal_alpha"), ("about", "masi_alpha")})
    printed = command("agreement", "desk", "--question", "about")
    assert "reply: 0 sentences" in printed and "Ordinal" not in printed.split("Question about")[1]
    for page in ("agreement", "report_file"):
        assert "α with MASI distance" in visit(desk, page).getvalue().decode()


def test_counts_of_a_multi_select_question_open_their_sentences(desk):
    assert "All coders together, on “about”" in words(visit(desk, "agreement", question="about"))
    assert_counts_open_as_many_sentences(desk, "agreement", question="about")


def test_batches_are_compared_label_by_label(desk):
    add(desk, {"x": ("cross cross", "price|delay price|delay"), "y": ("cross cross", "price price")})
    page = visit(desk, "batch_shift", question="about")
    shift = page.context["shift"]
    assert [(name, one.value, other.value) for name, one, other in shift.label_shares] == [
        ("delay", 0.5, 0.5),
        ("staff", 0.5, 0),
        ("price", 0, 1),
    ]
    assert (shift.gaps["labels"].gap.value, shift.grown_labels) == (1, ["price"])
    assert "MASI" in words(page) and "Sent to review" not in words(page)
    assert_counts_open_as_many_sentences(desk, "batch_shift", question="about")


def test_two_labels_have_one_alpha_with_one_interval(db):
    pairs = ["Negative Negative", "Positive Positive", "Negative Positive"] * 3
    desk = Desk.with_small_corpus([record(str(n), pair) for n, pair in enumerate(pairs)])
    labels = json.loads(command("agreement", desk.slug, "--json"))["labels"]
    for name in ("Negative", "Positive"):
        assert labels["by_label"][name]["intervals"]["alpha"] == labels["intervals"]["alpha"]
