"""Bare texts, and a language model's file about them."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.doubts.rankings import rank_references
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.rules.policies import publish_policy
from annotations.codebook.drafts import codebook_from_draft
from annotations.formats.sources.predictions import read_predictions
from tests.builders.questions import labels
from tests.builders.spot_checks import code, draw, drawn
from tests.desk import Desk, dataset, record

COLUMNS = "record_id,label,confidence,rationale"
ROWS = (
    "a,bad,0.9,It insults a.",
    "b,bad,0.6,It mocks b.",
    "c,fine,0.7,It thanks c.",
    "d,bad,,It sneers at d.",
)


def bare_texts(ids="abcd", target=("bad",), test="", **question):
    desk = Desk()
    draft = {"instructions": "Judge it.", "labels": labels("bad", "fine", "odd"), "target": list(target)}
    rows = [record(name, split="test" if name in test else "") for name in ids]
    rule = NewCorpus(codebook_from_draft(draft | question))
    import_batch(None, desk.slug, dataset(rows, has_references=False), rule)
    desk.seat_the_cast()
    return desk


def more_texts(desk, ids, split=""):
    return desk.add([record(name, split=split) for name in ids], has_references=False)


def bring(desk, *rows, columns=COLUMNS, model="llm", add=False):
    """Returns what was imported, and the notes on the file."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "llm.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(line.split(",") for line in (columns, *(rows or ROWS)))
        predictions = read_predictions(path, name=path.name, model=model)
    return import_predictions(desk.actor(), predictions, add=add), list(map(str, predictions.notes))


def route(desk, model="llm", threshold=0.5):
    settings = {"min_coders": 2, "threshold": threshold, "purpose": "p", "reason": "r"}
    return publish_policy(desk.actor("admin"), votes=["bad"], model=model, **settings)


def confirm(desk, record_id, by="reviewer", seen_entry=None, **options):
    return confirm_sentence(desk.actor(by, seen_entry=seen_entry), sentence_id=desk.id(record_id), **options)


def reference(desk, record_id):
    standing = desk.see(record_id).standing
    return standing.reference and (standing.reference.name, standing.state.path)


def queue(desk, query=""):
    return [item["record_id"] for item in desk.api("reviewer", f"review-queue?{query}").json()["items"]]


def checked_to_the_end():
    """The addresses of pages that are empty until a model's labels are imported, checked and sampled."""
    desk = bare_texts("abcdef", target=())
    bring(desk, *ROWS, f"e,odd,0.5,{'Unbroken' * 20}", "f,odd,0.4,It is odd.")
    for name in "ab":
        confirm(desk, name)
    for name, label in (("rival", "fine"), ("Unbroken" * 8, "bad")):
        model = bring(desk, *(f"{each},{label},0.5," for each in "abcdef"), model=name)[0].model
    rank_references(desk.actor())
    draw(desk, 4, from_all=True, coders=1)
    for name in drawn(desk):
        code(desk, name, "bad")
    return [
        desk.url("review_queue") + "?model=llm&order=doubt",
        desk.url("review", desk.id("e")) + "?model=llm",
        desk.url("second_look"),
        desk.url("review_doubt", desk.id("a")),
        desk.url("import_predictions"),
        desk.url("model", model.pk),
        desk.url("compare_models") + f"?first=rival&second={model.name}",
        desk.url("spot_checks"),
        desk.url("spot_check", 1),
    ]
