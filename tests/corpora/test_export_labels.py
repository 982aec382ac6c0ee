import csv
import json

import pytest
from django.core.management import CommandError

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.formats.dataset import Predictions, SourceFile
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import confusion
from tests.desk import SMALL, Desk, command, record

AWKWARD = record(
    "1234567890123456789",
    "Negative P_Neutral Positive",
    "Positive",
    text='=SUM(A1);-2 "quoted"\r\nsecond line ',
    document="007",
    attributes=(("bench", "-1"),),
)


@pytest.fixture
def desk(db):
    return Desk.with_small_corpus([*SMALL, AWKWARD])


@pytest.fixture
def export(tmp_path):
    def export(format, *flags):
        path = tmp_path / f"labels.{format}"
        command("export_labels", "desk", "-o", path, *flags)
        return path

    return export


def rows_of(path):
    return {row["record_id"]: row for row in map(json.loads, path.read_bytes().splitlines())}


def content(desk, split="all"):
    reading = desk.reading()
    name = reading.question.name_now
    sentences = [
        (
            *(seen.record_id, seen.text, seen.document, seen.attributes, seen.standing.state.split),
            {each.coder: name(each.key) for each in seen.codings},
            *(name(seen.standing.state.reference), seen.standing.state.path),
            *(seen.standing.score, seen.standing.cell),
        )
        for part in Selection(reading).stream()
        for seen in part
    ]
    labels = [(label.name, label.group, label.definition) for label in reading.question.labels]
    return sentences, labels, confusion(reading, split).table


def nothing(desk):
    pass


def correct(desk):
    desk.decide(desk.object("fp-both", "Negative"))


def revise(desk, dropped, renamed=()):
    draft = draft_of(desk.reading().codebook)
    labels = [label for label in draft["labels"] if label["key"] not in dropped]
    for label in labels:
        label["name"] = dict(renamed).get(label["name"], label["name"])
    target = [name for name in draft["target"] if name not in dropped]
    publish_rule(
        desk.actor(), draft=draft | {"labels": labels, "target": target, "dropped": dropped}, reason="Fewer."
    )


def merge(desk):
    revise(desk, {"M_Negative": "Negative"}, {"Positive": "Warm"})


def recode(desk):
    revise(desk, {"P_Neutral": None})


def reuse_a_dropped_name(desk):
    recode(desk)
    revise(desk, {}, {"M_Positive": "P_Neutral"})


def swap_names(desk):
    revise(desk, {}, {"N_Neutral": "P_Neutral", "P_Neutral": "N_Neutral"})


def change_policy(desk, model=None):
    votes = ["Negative", "N_Neutral"]
    publish_policy(
        desk.actor(), votes=votes, min_coders=1, threshold=0.6, model=model, purpose="P", reason="R"
    )


def route_by_model(desk):
    scores = [(each.record_id, number / 9, number) for number, each in enumerate(SMALL)]
    import_predictions(desk.actor(), Predictions("tone", "score", scores, [SourceFile("p.csv", "0" * 64, 1)]))
    change_policy(desk, "tone")


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize(
    "change",
    [nothing, correct, merge, recode, reuse_a_dropped_name, swap_names, change_policy, route_by_model],
)
def test_an_export_rebuilds_its_corpus_elsewhere_and_changes_nothing_at_home(desk, export, format, change):
    change(desk)
    path, head = export(format), desk.corpus.head
    command("import_labels", path, "--corpus", "copy")
    assert content(Desk("copy")) == content(desk)
    assert "Nothing to add" in command("import_labels", path, "--corpus", "desk")
    assert desk.corpus.head == head


def test_an_older_export_does_not_undo_a_correction(desk, export):
    path = export("csv")
    correct(desk)
    command("import_labels", path, "--corpus", "desk")
    assert desk.see("fp-both").standing.reference.name == "Negative"


def test_a_row_has_its_path_and_dispute_now_or_as_of_an_earlier_entry(desk, export):
    before = desk.corpus.head
    correct(desk)
    parts = ("coder:a", "reference", "path", "rule_version", "score", "dispute")
    now, then = rows_of(export("jsonl"))["fp-both"], rows_of(export("jsonl", "--as-of", before))["fp-both"]
    assert [now[part] for part in parts] == ["Negative", "Negative", "objection", 1, 1, "closed"]
    assert [then[part] for part in parts] == ["Negative", "N_Neutral", "two_coders", 1, 1, None]


def test_a_withheld_score_stays_withheld(desk, export):
    route_by_model(desk)
    rows = rows_of(export("jsonl"))
    assert (rows["in-train"]["score"], rows["in-test"]["score"]) == (7 / 9, None)


def test_csv_goes_to_standard_output_with_nothing_for_a_missing_label(desk, capsysbinary):
    command("export_labels", "desk")
    lines = capsysbinary.readouterr().out.decode("utf-8-sig").splitlines(keepends=True)
    rows = {row["record_id"]: row for row in csv.DictReader(lines)}
    assert (rows["in-test"]["coder:b"], rows["unreferenced"]["reference"]) == ("", "")
    assert rows[AWKWARD.record_id]["text"].startswith("'=SUM")


def test_the_format_is_the_files_ending_unless_it_is_named(desk, export):
    assert "fn" in rows_of(export("txt", "--format", "jsonl"))
    with pytest.raises(CommandError, match="--format"):
        export("xls")
