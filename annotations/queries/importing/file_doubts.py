"""Where a file departs from a corpus's earlier ones in ways that may be slips."""

import shlex
from collections import Counter
from collections.abc import Collection

from django.utils.translation import gettext as _

from annotations.formats.dataset import Dataset
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.proposal import is_any_label
from annotations.models import Corpus
from annotations.problems import Problem, gettext_noop
from annotations.queries.importing.earlier_columns import earlier_columns
from annotations.queries.importing.spellings import coders_in, imported_coders

MOST_CODERS_NAMED = 12


def _listed(names: Collection[str]) -> str:
    return ", ".join([*sorted(names)[:MOST_CODERS_NAMED], *(["…"] if len(names) > MOST_CODERS_NAMED else [])])


class CoderChanges:
    """Made before the import. A misspelt header would otherwise give a coder a second vote unseen."""

    def __init__(self, corpus: Corpus, dataset: Dataset) -> None:
        self._known = imported_coders(corpus) if corpus.head else set()
        self._given = coders_in(dataset) if self._known else set()

    def describe(self, *, changes_anything: bool) -> list[str]:
        new, absent = self._given - self._known, self._known - self._given
        if changes_anything and new:
            values = {"new": _listed(new), "known": _listed(self._known)}
            return [_("New coders: %(new)s. Earlier files had: %(known)s.") % values]
        if self._given and absent and not changes_anything:
            return [
                _("Coders whom the file lacks, and whose labels stay: %(names)s.")
                % {"names": _listed(absent)}
            ]
        return []


def another_coder_doubt(corpus: Corpus, dataset: Dataset, counts: Counter[str]) -> Problem | None:
    """A column such as “label” that would undo references, or set them over coders who each have a file."""
    column = unsigned_column(dataset)
    if not (column and corpus.head):
        return None
    follows_coders = counts["references"] and any(
        each.mapping.coder_per_file for each in earlier_columns(corpus)
    )
    if not (counts["references_replaced"] or counts["references_removed"] or follows_coders):
        return None
    message = gettext_noop(
        "Say whether “%(column)s” corrects the references, or holds another coder’s labels. If an earlier "
        "file was one coder’s too, withdraw its import and bring the files together."
    )
    flag = f"--reference {shlex.quote(column)}, or --coder-per-file"
    return Problem(message, {"column": column}, dataset.files[0].name, flag=flag)


def unsigned_column(dataset: Dataset) -> str:
    """The column that is read as the reference, if nothing in the file says whose labels it holds."""
    options = dataset.options
    column = options.get("reference") or options.get("label") or ""
    return column if is_any_label(column) and not (options.get("coder") or options.get("coders")) else ""


def reference_doubt(corpus: Corpus, dataset: Dataset) -> Problem | None:
    """A column such as “label”, in a corpus whose references came from another, may be one coder's."""
    column = dataset.options.get("reference") or next(
        filter(is_any_label, dataset.passport.get("fields_left_out", [])), ""
    )
    if not (corpus.head and column) or dataset.is_export:
        return None
    files = earlier_columns(corpus)
    earlier = [
        each.reference
        for chosen in files
        for each in chosen.mapping.questions
        if each.reference and each.question.casefold() in ("", dataset.question.casefold())
    ]
    seen = {column_key(name) for chosen in files for name in chosen.shown}
    if not earlier or column_key(column) in {
        *map(column_key, earlier),
        *(() if dataset.has_references else seen),
    }:
        return None
    message = gettext_noop(
        "This corpus’s references came from the column “%(earlier)s”. Check whether “%(column)s” holds "
        "references, or one coder’s labels."
    )
    values = {"earlier": earlier[0], "column": column}
    return Problem(message, values, dataset.files[0].name, flag="--reference, or --coders")
