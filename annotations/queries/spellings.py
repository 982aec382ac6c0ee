"""A file's names for things, as the corpus already spells them."""

from collections.abc import Callable, Collection, Mapping
from functools import cache

from annotations.formats.codebook import Codebook
from annotations.formats.columns import column_key
from annotations.formats.dataset import Dataset, Pairs
from annotations.formats.label_names import unify_labels
from annotations.formats.problems import Problem, gettext_noop
from annotations.models import Batch, Corpus


def imported_coders(corpus: Corpus) -> set[str]:
    counts = Batch.objects.filter(corpus=corpus, entry__isnull=False).values_list("counts", flat=True)
    return {name for each in counts for name in each.get("coders", [])}


def _renamer(
    used: Collection[str], known: set[str], aliases: Mapping[str, str]
) -> Callable[[Pairs], Pairs] | None:
    """None when no name changes. Two names that the file itself tells apart stay apart."""
    free = {column_key(name): name for name in sorted(known.difference(used))}
    new = {}
    for name in sorted(set(used) - known):
        if same := free.pop(column_key(name), "") or free.pop(column_key(aliases.get(name, name)), ""):
            new[name] = same
    return cache(lambda pairs: tuple((new.get(name, name), value) for name, value in pairs)) if new else None


def respell(dataset: Dataset, corpus: Corpus, codebook: Codebook) -> None:
    """Without this, a file whose `coder1` was saved again as `Coder1` would give that coder a second vote."""
    records = dataset.records
    if not all(map(codebook.find, dataset.label_names)):
        names = [codebook.name_of(key) for key in (*codebook.by_key, *codebook.retired)]
        dataset.label_names = unify_labels(records, names)
    if not corpus.head:
        return
    batches = Batch.objects.filter(corpus=corpus, entry__isnull=False).only("counts", "options")
    aliases: dict[str, str] = {}
    for options in (*(batch.options for batch in batches), dataset.options):
        for one, other in options.get("same_coders", {}).items():
            aliases |= {one: other, other: one}

    def known(part: str) -> set[str]:
        return {name for batch in batches for name in batch.counts.get(part, [])}

    coders = {coder for labels in {record.labels for record in records} for coder, _label in labels}
    if rename := _renamer(coders, known("coders"), aliases):
        pairs = rename(tuple((coder, coder) for coder in sorted(coders)))
        renamed = ", ".join(f"{old} = {new}" for new, old in pairs if old != new)
        message = gettext_noop("These are taken to be coders that the corpus already has: %(coders)s.")
        dataset.notes.append(Problem(message, {"coders": renamed}))
        records[:] = [record._replace(labels=tuple(sorted(rename(record.labels)))) for record in records]
    if rename := _renamer(dataset.attribute_names, known("attributes"), {}):
        records[:] = [record._replace(attributes=rename(record.attributes)) for record in records]
        dataset.attribute_names = [
            name for name, _ in rename(tuple((name, "") for name in dataset.attribute_names))
        ]
