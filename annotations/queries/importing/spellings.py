"""A file's names for things, as the corpus already spells them."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import chain
from operator import itemgetter

from annotations.codebook.codebook import Codebook
from annotations.formats.dataset import Dataset
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.label_names import unify_labels
from annotations.models import Corpus
from annotations.problems import Problem, gettext_noop
from annotations.queries.reading import question_in
from annotations.queries.visible import batches_of


def label_names(corpus: Corpus) -> list[str]:
    """Also those of retired labels. Empty for a corpus that is yet to be made."""
    if not corpus.head:
        return []
    questions = corpus.rule.codebook.questions
    return [each.name_of(key) for each in questions for key in (*each.by_key, *each.retired)]


def predicted_names(corpus: Corpus) -> list[str]:
    return [
        *label_names(corpus),
        *(group for each in corpus.rule.codebook.questions for group in each.groups),
    ]


def imported_coders(corpus: Corpus) -> set[str]:
    counts = batches_of(corpus).values_list("counts", flat=True)
    return {name for each in counts for name in each.get("coders", [])}


def coders_in(dataset: Dataset) -> set[str]:
    coders: set[str] = set()
    for each in dataset.questions:
        coders.update(each.coder_columns, chain.from_iterable(each.records.column("unlabelled")))
        coders.update(map(itemgetter(0), chain.from_iterable(each.records.column("labels"))))
    return coders


def rename_coders(dataset: Dataset, new: Mapping[str, str]) -> None:
    labels = lru_cache(20_000)(
        lambda pairs: tuple(sorted((new.get(name, name), label) for name, label in pairs))
    )
    names = lru_cache(20_000)(lambda old: tuple(new.get(name, name) for name in old))
    for each in dataset.questions:
        each.coder_columns = list(names(tuple(each.coder_columns)))
        each.records.replace("labels", map(labels, each.records.column("labels")))
        each.records.replace("unlabelled", map(names, each.records.column("unlabelled")))


def _bare(name: str) -> str:
    """The same for “Coder 2” and “coder2”."""
    return column_key(name).replace("_", "")


def _known_spellings(used: Collection[str], known: set[str], aliases: Mapping[str, str]) -> dict[str, str]:
    """Only the names that change. Two names that the file itself tells apart stay apart."""
    free = {_bare(name): name for name in sorted(known.difference(used))}
    new = {}
    for name in sorted(set(used) - known):
        if same := free.pop(_bare(name), "") or free.pop(_bare(aliases.get(name, name)), ""):
            new[name] = same
    return new


def respell(dataset: Dataset, corpus: Corpus, codebook: Codebook) -> None:
    """Without this, a file whose `coder1` was saved again as `Coder1` would give that coder a second vote."""
    records = dataset.records
    for each in dataset.questions:
        question = question_in(codebook, each.question)
        if not all(map(question.find, each.label_names)):
            names = [question.name_of(key) for key in (*question.by_key, *question.retired)]
            each.label_names = unify_labels(each.records, names, are_lists=question.takes_several)
    if not corpus.head:
        return
    batches = batches_of(corpus).only("counts", "options")
    aliases: dict[str, str] = {}
    for options in (*(batch.options for batch in batches), dataset.options):
        for one, other in options.get("same_coders", {}).items():
            aliases |= {one: other, other: one}

    if coders := _known_spellings(coders_in(dataset), imported_coders(corpus), aliases):
        message = gettext_noop("These are taken to be coders that the corpus already has: %(coders)s.")
        dataset.notes.append(Problem(message, {"coders": ", ".join(map(" = ".join, coders.items()))}))
        rename_coders(dataset, coders)
    known = {name for batch in batches for name in batch.counts.get("attributes", [])}
    if new := _known_spellings(dataset.attribute_names, known, {}):
        rename = lru_cache(20_000)(lambda pairs: tuple((new.get(name, name), value) for name, value in pairs))
        records.replace("attributes", map(rename, records.column("attributes")))
        dataset.attribute_names = [new.get(name, name) for name in dataset.attribute_names]
