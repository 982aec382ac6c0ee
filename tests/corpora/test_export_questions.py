"""Exports of a whole codebook, and of a crowd."""

import csv
import random

import pytest
from django.core.management import CommandError

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.formats.dataset import Predictions, Record, SourceFile
from annotations.queries.corpora.sentences import Selection
from tests.builders.questions import add_answers, answer
from tests.desk import Desk, command

CONTEXT = {"a": (("after", "Then."),), "b": (("before", " =First, \n" * 40), ("after", "Last."))}


def said(reference=None, **labels):
    return [
        Record(
            name,
            f"Text {name}",
            labels=tuple(zip(("ana", "ivo"), labels.get(name, ()), strict=False)),
            reference=(reference or {}).get(name, ""),
            context=CONTEXT.get(name, ()),
        )
        for name in "abcd"
    ]


@pytest.fixture
def desk(db):
    desk = Desk()
    add_answers(
        desk,
        tone=said(a=("cross", "calm"), b=("furious", "furious"), c=("cross", "cross")),
        about=said(a=("none of these", "delay"), b=("delay | staff", "delay | staff")),
        reply=said({"c": "no"}, a=("yes",)),
    )
    desk.seat_the_cast()
    return desk


def content(desk):
    reading = desk.reading()
    sentences = [
        (
            *(seen.record_id, seen.text, seen.context, seen.standing.score, seen.standing.cell),
            {coder: each.question.name_given(key, version) for coder, key, version in seen.codings},
            *(
                each.question.name_now(seen.standing.state.reference),
                seen.standing.state.path,
                seen.standing.cause,
            ),
        )
        for each in reading.every_question
        for seen in Selection(each)[:]
    ]
    questions = [
        (each.name, each.kind, [label.name for label in each.labels], each.target, each.when)
        for each in reading.codebook.questions
    ]
    return sentences, questions, reading.question.name, reading.votes, reading.threshold, reading.min_coders


def nothing(desk):
    pass


def code_here(desk):
    answer(desk, "d", tone="calm", reply="no")


def revise(desk, position, change):
    draft = draft_of(desk.reading().codebook)
    draft["questions"][position] |= change(draft["questions"][position])
    publish_rule(desk.actor(), draft=draft, reason="Clearer.")


def drop_a_label(desk):
    revise(desk, 1, lambda old: {"labels": old["labels"][::2], "dropped": {"staff": None}})


def route_on_the_last_by_a_model(desk):
    revise(desk, 2, lambda old: {"target": ["yes"]})
    scores = [("a", 0.9, 2), ("c", 0.1, 3), ("d", 0.7, 4)]
    import_predictions(
        desk.actor(), Predictions("m", "score", scores, [SourceFile("p", "0" * 64, 1)], question="reply")
    )
    publish_policy(
        desk.actor(),
        question="reply",
        votes=["yes"],
        min_coders=1,
        threshold=0.6,
        model="m",
        purpose="P",
        reason="R",
    )


def rows_of(text):
    return list(csv.DictReader(text.decode("utf-8-sig").splitlines(keepends=True)))


@pytest.mark.parametrize("form", ["--long", "--no-long"])
@pytest.mark.parametrize(
    ("change", "format"),
    [(nothing, "xlsx"), (code_here, "csv"), (drop_a_label, "jsonl"), (route_on_the_last_by_a_model, "csv")],
)
def test_an_export_rebuilds_every_question_elsewhere_and_changes_nothing_at_home(
    desk, tmp_path, form, format, change
):
    change(desk)
    path, head = tmp_path / f"labels.{format}", desk.corpus.head
    command("export_labels", "desk", "-o", path, form)
    command("import_labels", path, "--corpus", "copy")
    assert content(Desk("copy")) == content(desk)
    assert "Nothing to add" in command("import_labels", path, "--corpus", "desk")
    assert desk.corpus.head == head


def download(desk, **query):
    return rows_of(desk.client("admin").get(desk.url("export_labels", "csv"), query).getvalue())


def test_not_asked_unanswered_and_none_of_these_stay_apart(desk):
    a, b, c, _d = download(desk)
    assert (a["about/coder:ana"], a["about/coder:ivo"], c["about/coder:ana"]) == (
        "none of these",
        "not asked",
        "",
    )
    assert (b["about/reference"], b["context:before"]) == ("delay | staff", CONTEXT["b"][0][1])


def test_a_list_filtered_by_one_question_downloads_them_all_with_a_row_for_each_label(desk):
    rows = download(desk, question="reply", coder_label="yes", long="yes")
    assert [tuple(row.values())[:4] for row in rows] == [
        ("a", "tone", "ana", "cross"),
        ("a", "tone", "ivo", "calm"),
        ("a", "about", "ana", "none of these"),
        ("a", "about", "ivo", "not asked"),
        ("a", "reply", "ana", "yes"),
    ]


def test_a_misspelt_question_in_the_long_form_is_refused_with_its_line(desk, tmp_path):
    path = tmp_path / "labels.csv"
    command("export_labels", "desk", "-o", path, "--long")
    path.write_bytes(path.read_bytes().replace(b"a,reply,", b"a,replay,"))
    with pytest.raises(CommandError, match=r"line 6.*“replay” is not one of"):
        command("import_labels", path, "--corpus", "desk")


def test_a_crowd_exports_in_about_the_size_of_its_source_and_imports_again(db, tmp_path):
    source, export, draw = tmp_path / "crowd.csv", tmp_path / "export.csv", random.Random(1)
    rows = (
        f"s{n // 5},Sentence {n // 5} of the debate,worker{n},{draw.choice(['yes', 'no'])}\n"
        for n in range(2500)
    )
    source.write_text("id,text,coder,label\n" + "".join(rows))
    command("import_labels", source, "--corpus", "crowd", "--coder", "coder", "--label", "label")
    command("export_labels", "crowd", "-o", export)
    assert export.stat().st_size < 1.2 * source.stat().st_size
    command("import_labels", export, "--corpus", "copy")
    assert content(Desk("copy")) == content(Desk("crowd"))


@pytest.mark.parametrize("form", ["--long", "--no-long"])
def test_without_its_first_sentence_an_export_still_fits_its_corpus_but_founds_none(desk, tmp_path, form):
    path = tmp_path / "labels.csv"
    command("export_labels", "desk", "-o", path, form)
    kept = [row for row in rows_of(path.read_bytes()) if row["record_id"] != "a"]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([kept[0], *(row.values() for row in kept)])
    assert "Nothing to add" in command("import_labels", path, "--corpus", "desk")
    with pytest.raises(CommandError, match="cannot be read without its rule"):
        command("import_labels", path, "--corpus", "copy")
