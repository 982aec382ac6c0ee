"""Importing ParlaSent, with its coding rule."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.importing.imports import Imported, NewCorpus, corpus_to_import_into, import_batch
from annotations.actions.importing.staging import Progress, no_progress
from annotations.codebook.drafts import read_rule_file
from annotations.formats.shipped import FIXTURES_DIR
from annotations.formats.sources.parlasent import download_parlasent, read_parlasent
from annotations.problems import Problem, gettext_noop
from annotations.queries.importing.leakage import documents_in_test
from annotations.queries.importing.namesakes import namesakes
from annotations.queries.importing.spellings import rename_coders

RULE_FILE = FIXTURES_DIR / "parlasent.json"
PURPOSE = gettext_noop(
    "Send sentences with a negative tone to a person for review before a debate is summarised."
)
SEPARATE_FILES = gettext_noop(
    "Training sentences that the corpus already has cannot be dropped. For splits that share no document, "
    "import both files together into a new corpus."
)


def default_slug(country: str) -> str:
    return f"parlasent-{country.strip().lower()}"


def import_parlasent(
    user: User | None,
    paths: Sequence[Path],
    *,
    country: str = "HR",
    slug: str = "",
    keep: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Imported:
    """Without paths, it downloads the files from the publisher."""
    name = slug or default_slug(country)
    corpus = corpus_to_import_into(user, name)
    if not paths:
        folder = settings.HOME / "downloads"
        paths = download_parlasent(
            country, folder, lambda file: progress(_("Downloading %(file)s") % {"file": file}, 0, 0)
        )
    progress(_("Reading the files"), 0, 0)
    dataset = read_parlasent(paths, country=country, keep=keep, test_documents=documents_in_test(corpus))
    # Nobody here is one of ParlaSent's coders. Labels that the corpus has under such a name stay under it.
    if found := namesakes(corpus, dataset, user, {}):
        rename_coders(dataset, {each.coder: each.stored_as for each in found})
    title = f"ParlaSent {dataset.options['country']}" if name == default_slug(country) else name
    new_corpus = NewCorpus(read_rule_file(RULE_FILE), title, PURPOSE)
    imported = import_batch(user, name, dataset, new_corpus, coded_under=1, progress=progress)
    if imported.leakage and imported.leakage.documents:
        imported.notes.append(Problem(SEPARATE_FILES))
    return imported
