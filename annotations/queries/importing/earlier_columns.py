"""How a corpus's earlier files were read."""

from dataclasses import fields

from annotations.formats.sources.kept_columns import Chosen
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Batch, Corpus


def earlier_columns(corpus: Corpus) -> list[Chosen]:
    """The latest first."""
    batches = Batch.objects.filter(corpus=corpus.pk, entry__isnull=False).order_by("-entry")
    parts = {part.name for part in fields(ColumnMapping)}
    return [
        Chosen(
            ColumnMapping(**{part: value for part, value in options.items() if part in parts}),
            passport.get("fields_left_out", []),
        )
        for options, passport in batches.values_list("options", "passport")
        if options.get("text")
    ]
