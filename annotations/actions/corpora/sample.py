"""The invented sample corpora, with which a first start works offline."""

import csv
import json

from django.contrib.auth.models import User
from django.db import transaction

from annotations.actions.accounts.members import set_member
from annotations.actions.disputes.objections import file_objection
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.parlasent import PURPOSE, RULE_FILE
from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import read_rule_file
from annotations.formats.dataset import Dataset, Record
from annotations.formats.shipped import DATA_DIR, FIXTURES_DIR
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.spool import Spool
from annotations.formats.tables.text import source_file
from annotations.models import Corpus, Role
from annotations.permissions import actor_in
from annotations.problems import gettext_noop
from annotations.queries.corpora.sentences import sentence_id_of

SLUG = "sample"
TITLE = "Sample (invented, model-labelled)"
LIBRARY_SLUG = "sample-library"
LIBRARY_TITLE = "Sample with three questions (invented, model-labelled)"
LIBRARY_PURPOSE = gettext_noop("Have a librarian read every complaint.")
CODERS = ("model_coder_a", "model_coder_b")
OBJECTORS = ("sample-reviewer-1", "sample-reviewer-2")
PASSPORT = {
    "source": gettext_noop("The sample that comes with Prigovor"),
    "licence": "MIT",
    "credit": gettext_noop(
        "A language model invented these sentences, and wrote their labels and objections."
    ),
    "sampling_limits": [
        gettext_noop("Nobody said these sentences, so the figures say nothing about any parliament.")
    ],
}


def _dataset(label_names: list[str]) -> Dataset:
    path = DATA_DIR / "sample.csv"
    with path.open(encoding="utf-8", newline="") as file:
        records = [
            Record(
                row["record_id"],
                row["text"],
                row["document"],
                row["split"],
                (("bench", row["bench"]),) if row["bench"] else (),
                tuple((coder, row[coder]) for coder in CODERS),
                row["reference"],
                "two_coders",
            )
            for row in csv.DictReader(file)
        ]
    passport = {**PASSPORT, "rows_read": len(records)}
    files = [source_file(path, path.name)]
    return Dataset(Spool(Record, records), files, label_names, ["bench"], True, passport=passport)


def _library_dataset(codebook: Codebook) -> Dataset:
    path = DATA_DIR / "library.csv"
    first, *others = (
        QuestionColumns(each.name, [f"{each.name}_{coder}" for coder in CODERS], f"{each.name}_reference")
        for each in codebook.questions
    )
    mapping = ColumnMapping(**vars(first), others=others, context=["library_wrote"])
    dataset = read_labels(path, name=path.name, mapping=mapping)
    limit = gettext_noop("Nobody sent these messages, so the figures say nothing about any library.")
    dataset.passport |= PASSPORT | {"sampling_limits": [limit]}
    return dataset


def _file_objections(corpus: Corpus, file: str) -> None:
    # Inactive accounts cannot sign in, and get no password link.
    accounts = [
        User.objects.filter(username=name).first() or User.objects.create_user(name, is_active=False)
        for name in OBJECTORS
    ]
    for account in accounts:
        set_member(actor_in(corpus.slug, None), name=account.username, roles=[Role.REVIEWER])
    for position, objection in enumerate(json.loads((DATA_DIR / file).read_text(encoding="utf-8"))):
        sentence_id = sentence_id_of(corpus, objection.pop("record_id"))
        file_objection(
            actor_in(corpus.slug, accounts[position % len(accounts)]), sentence_id=sentence_id, **objection
        )


def _is_loaded(slug: str) -> bool:
    """Or was: a deleted sample leaves its name behind."""
    return Corpus.objects.filter(slug=slug).exists()


@transaction.atomic
def load_sample() -> None:
    if not _is_loaded(SLUG):
        codebook = read_rule_file(RULE_FILE)
        dataset = _dataset([label.name for label in codebook.questions[0].labels])
        corpus = import_batch(None, SLUG, dataset, NewCorpus(codebook, TITLE, PURPOSE)).corpus
        _file_objections(corpus, "sample_objections.json")


@transaction.atomic
def load_library_sample() -> None:
    if not _is_loaded(LIBRARY_SLUG):
        codebook = read_rule_file(FIXTURES_DIR / "library.json")
        new = NewCorpus(codebook, LIBRARY_TITLE, LIBRARY_PURPOSE)
        corpus = import_batch(None, LIBRARY_SLUG, _library_dataset(codebook), new).corpus
        _file_objections(corpus, "library_objections.json")
