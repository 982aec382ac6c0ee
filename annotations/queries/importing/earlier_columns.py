"""How a corpus's earlier files were read."""

from annotations.formats.sources.kept_columns import Chosen
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Corpus
from annotations.queries.visible import batches_of


def earlier_columns(corpus: Corpus) -> list[Chosen]:
    """The latest first."""
    batches = batches_of(corpus).order_by("-entry")
    return [
        Chosen(ColumnMapping.from_json(options), passport.get("fields_left_out", []))
        for options, passport in batches.values_list("options", "passport")
        if options.get("text") or options.get("id")
    ]
