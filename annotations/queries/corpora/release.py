"""A whole corpus as a data repository takes it."""

from collections.abc import Iterator
from dataclasses import replace

from annotations.formats.export.release import Description, release_chunks
from annotations.queries.corpora.label_export import Export, batches_in_order, from_passports
from annotations.queries.reading import Reading


def unknown_facts(reading: Reading) -> list[str]:
    """Of the licence and the credit, those that some of the sentences came without."""
    sources = [batch.passport for batch in batches_in_order(reading) if batch.counts.get("sentences")]
    return [fact for fact in ("licence", "credit") if not all(source.get(fact) for source in sources)]


def release_file(export: Export, *, about: str, licence: str, credit: str) -> Iterator[bytes]:
    """What is given is added to what the sources said, since their terms still hold."""
    reading, given = export.selection.reading, {"licence": licence.strip(), "credit": credit.strip()}
    licence, credit = (from_passports(export.batches, fact, also=given[fact]) for fact in given)
    export.settings = replace(export.settings, licence=licence, credit=credit)
    facts: dict[str, object] = {
        "Sentences": len(export.selection),
        "Coders": f"{len(export.coders)}{', under pseudonyms' if export.anonymous else ''}",
        "Version of the codebook": reading.rule.version,
        "Entry of the audit trail": reading.entry,
    }
    description = Description(reading.corpus.title, about.strip(), licence, credit, facts, export.long)
    return release_chunks(export.chunks("csv"), reading.codebook, description)
