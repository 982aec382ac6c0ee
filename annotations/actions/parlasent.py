"""Importing ParlaSent, with its coding rule."""

from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.imports import Founding, Imported, corpus_to_import_into, import_batch
from annotations.actions.staging import Progress, no_progress
from annotations.formats.codebook import read_rule_file
from annotations.formats.parlasent import download_parlasent, read_parlasent
from annotations.formats.problems import gettext_noop
from annotations.formats.shipped import FIXTURES_DIR

RULE_FILE = FIXTURES_DIR / "parlasent.json"
PURPOSE = gettext_noop(
    "Send sentences with a negative tone to a person for review before a debate is summarised."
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
    corpus_to_import_into(user, name)
    if not paths:
        folder = settings.HOME / "downloads"
        paths = download_parlasent(
            country, folder, lambda file: progress(_("Downloading %(file)s") % {"file": file}, 0, 0)
        )
    progress(_("Reading the files"), 0, 0)
    dataset = read_parlasent(paths, country=country, keep=keep)
    title = f"ParlaSent {dataset.options['country']}" if name == default_slug(country) else name
    return import_batch(
        user, name, dataset, Founding(read_rule_file(RULE_FILE), title, PURPOSE), progress=progress
    )
