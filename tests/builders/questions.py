"""A corpus with three questions: a scale, a multi-select one that rests on it, and a plain one."""

from dataclasses import replace

from annotations.actions.coding.labels import code_sentence
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.codebook.drafts import codebook_from_draft
from annotations.queries.corpora.sentences import see_sentence
from tests.desk import Desk, dataset, record


def labels(*names):
    return [{"name": name} for name in names]


COMPLAINTS = {
    "instructions": "Code what the passenger says.",
    "questions": [
        {
            "name": "tone",
            "kind": "scale",
            "labels": labels("calm", "cross", "furious"),
            "target": ["cross", "furious"],
        },
        {
            "name": "about",
            "kind": "several",
            "labels": labels("delay", "staff", "price"),
            "when": {"question": "tone", "labels": ["cross", "furious"]},
        },
        {"name": "reply", "labels": labels("yes", "no")},
    ],
}


def add_answers(desk, has_references=False, **records):
    """By question, the same sentences with their answers to it."""
    first, *others = (
        replace(dataset(rows, has_references=has_references), question=name) for name, rows in records.items()
    )
    first.others = others
    return import_batch(None, desk.slug, first, NewCorpus(codebook_from_draft(COMPLAINTS)))


def complaints(ids=("a", "b")):
    """Nobody has coded them yet."""
    desk = Desk()
    add_answers(desk, tone=[record(name) for name in ids])
    desk.seat_the_cast()
    return desk


def answer(desk, record_id, by="coder", **answers):
    return code_sentence(desk.actor(by), sentence_id=desk.id(record_id), answers=answers)


def under(desk, question, record_id="a", as_of=None):
    return see_sentence(desk.reading(as_of).on(question), record_id=record_id)
