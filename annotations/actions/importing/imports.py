"""Importing a dataset into a new or an existing corpus, all or nothing."""

import re
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from itertools import groupby

from django.contrib.auth.models import User
from django.db import connection
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.accounts.members import grant_roles
from annotations.actions.importing.batch_rows import BatchRows
from annotations.actions.importing.staging import Progress, no_progress, staged_batch, turn
from annotations.codebook.codebook import Codebook
from annotations.codebook.question import Question
from annotations.formats.dataset import Dataset
from annotations.formats.sources.splits import Leakage
from annotations.models import Action, Corpus, Entry, Policy, Role, Rule
from annotations.permissions import Actor, require_may_create_corpus, roles_in
from annotations.problems import Problem, gettext_noop
from annotations.queries.importing.additions import Additions, changes_anything
from annotations.queries.importing.file_labels import content_digest, rule_at_first_import
from annotations.queries.importing.file_rule import routed_question
from annotations.queries.importing.leakage import GrowingLeakage
from annotations.queries.importing.table_moves import cell_changes, cells_of, describe_moves
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict, Invalid, NotAllowed


@dataclass(frozen=True)
class NewCorpus:
    """What a new corpus starts with. An import into an existing one needs none, and ignores it."""

    codebook: Codebook
    title: str = ""
    purpose: str = ""
    votes: tuple[str, ...] = ()  # label keys; the target's if empty
    min_coders: int = 2
    threshold: float = 0.5
    question: str = ""  # that the policy routes on

    @property
    def routed(self) -> Question:
        return routed_question(self.codebook, self.question)

    def rule(self) -> Rule:
        return Rule(version=1, content=self.codebook.as_json())

    def policy(self) -> Policy:
        return Policy(
            version=1,
            question=self.routed.key,
            votes=list(self.votes or self.routed.target),
            min_coders=self.min_coders,
            threshold=float(self.threshold),
        )


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    notes: list[Problem]  # on the files
    entry: Entry | None = None  # None when nothing was stored
    counts: Counter[str] = field(default_factory=Counter)
    table_moves: list[str] = field(default_factory=list)
    leakage: Leakage | None = None  # of the whole corpus afterwards, where the import bears on it

    def _changes(self, kind: str, given: int) -> str:
        replaced, removed = self.counts[f"{kind}_replaced"], self.counts[f"{kind}_removed"]
        replaced += self.counts[f"{kind}_recoded"]
        if not (replaced or removed):
            return str(given)
        values = {"added": given - replaced, "replaced": replaced, "removed": removed}
        return _("%(added)s added, %(replaced)s replaced, %(removed)s removed") % values

    def result(self) -> list[str]:
        """In words that fit a preview as well as a finished import."""
        counts = self.counts
        if not changes_anything(counts):
            if any(
                counts[name] for name in ("labels_kept", "references_kept", "descriptions_kept", "erased")
            ):
                return [_("Nothing changes.")]
            return [_("Nothing to add: the corpus already has all of this.")]
        values = {
            "sentences": counts["sentences"],
            "coder_labels": self._changes("labels", counts["coder_labels"]),
            "references": self._changes("references", counts["references"]),
        }
        summary = _(
            "New sentences: %(sentences)s. Coder labels: %(coder_labels)s. References: %(references)s."
        )
        lines = [summary % values, *self.table_moves]
        if self.leakage and self.leakage.found:
            leaks = _(
                "The corpus’s splits overlap. Documents in more than one split: %(documents)s. "
                "Identical texts in more than one split: %(texts)s."
            )
            lines.append(leaks % self.leakage._asdict())
        return lines

    def remarks(self) -> list[Problem]:
        """On the counts, then on the files."""
        remarks = {
            "labels_recoded": gettext_noop("Coder labels confirmed under their changed meaning: %(count)s."),
            "references_recoded": gettext_noop(
                "References confirmed under their changed meaning: %(count)s."
            ),
            "not_asked": gettext_noop(
                "Answers passed over because the coder’s earlier answer rules the question out: %(count)s."
            ),
            "labels_kept": gettext_noop(
                "Coder labels passed over because that coder has labelled the sentence here: %(count)s."
            ),
            "references_kept": gettext_noop(
                "References passed over because the sentence’s was set here: %(count)s."
            ),
            "repeats": gettext_noop(
                "New sentences whose text the corpus already has under another id: %(count)s."
            ),
            "erased": gettext_noop("Sentences passed over because their text was erased here: %(count)s."),
            "descriptions_kept": gettext_noop(
                "Known sentences that keep their first split, document, context and attributes, though the "
                "file gives others: %(count)s. To use those, import into a new corpus."
            ),
        }
        counted = {remark: self.counts[name] for name, remark in remarks.items() if self.counts[name]}
        return [Problem(remark, {"count": count}) for remark, count in counted.items()] + self.notes


def corpus_to_import_into(user: User | None, slug: str) -> Corpus:
    """The corpus of that name, or an unsaved new one. Refuses whoever may not import into it."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug, re.IGNORECASE | re.ASCII):
        raise Invalid(_("A corpus’s name has up to 60 unaccented letters, digits, hyphens and underscores."))
    corpus = Corpus.objects.filter(slug__iexact=slug).first() or Corpus(slug=slug)
    if corpus.head and Role.ADMIN not in roles_in(corpus, user):
        raise NotAllowed(
            _("The name “%(name)s” belongs to a corpus that you do not administer.") % {"name": slug}
        )
    require_may_create_corpus(user)
    return corpus


def _additions(
    corpus: Corpus,
    dataset: Dataset,
    new_corpus: NewCorpus | None,
    coded_under: int | None = None,
    under: Rule | None = None,
) -> Additions:
    if corpus.head:
        rules = Rule.objects.filter(corpus=corpus)
        then = rules.get(version=coded_under) if coded_under else rule_at_first_import(corpus, dataset)
        return Additions(corpus, dataset, under or corpus.rule, then, reading_of(corpus).question)
    if new_corpus is None:
        raise Invalid(_("A new corpus needs a coding rule."))
    rule = new_corpus.rule()
    return Additions(corpus, dataset, rule, rule, new_corpus.routed)


def preview_batch(
    user: User | None,
    slug: str,
    dataset: Dataset,
    new_corpus: NewCorpus | None = None,
    *,
    under: Rule | None = None,
) -> Imported:
    """What `import_batch` would store, if need be `under` a rule that is yet to be published."""
    corpus = corpus_to_import_into(user, slug)
    additions = _additions(corpus, dataset, new_corpus, under=under)
    reading = reading_of(corpus) if corpus.head else None
    before = cells_of(reading) if reading else Counter()
    after, leakage = before.copy(), GrowingLeakage(corpus)
    for addition in additions:
        leakage.add(addition.sentences)
        if reading:
            after.update(cell_changes(reading, addition))
    moves = describe_moves(before, after) if reading and reading.target else []
    return Imported(corpus, dataset.notes, None, additions.counts, moves, leakage.total)


def _found(actor: Actor, new_corpus: NewCorpus) -> None:
    corpus = actor.corpus
    corpus.title = new_corpus.title or corpus.slug
    corpus.save(update_fields=["title"])
    corpus.rule, corpus.policy = new_corpus.rule(), new_corpus.policy()
    rows = [corpus.rule, corpus.policy]
    details = {"title": corpus.title}
    trail.append(
        actor, Action.CORPUS_CREATED, new=corpus.slug, reason=new_corpus.purpose, details=details, rows=rows
    )
    if actor.user and not actor.user.is_superuser:
        grant_roles(actor, actor.user, Role.values)


def _documents_per_split(dataset: Dataset) -> Counter[str]:
    documents = defaultdict[str, set[int]](set)
    for (split, document), _rows in groupby(dataset.records.columns("split", "document")):
        if document:
            documents[split].add(hash(document))
    return Counter({split: len(hashes) for split, hashes in documents.items()})


def import_batch(
    user: User | None,
    slug: str,
    dataset: Dataset,
    new_corpus: NewCorpus | None = None,
    *,
    coded_under: int | None = None,
    progress: Progress = no_progress,
) -> Imported:
    """`user` is None on the command line. `coded_under` is a rule version, for labels whose age is known."""
    corpus = corpus_to_import_into(user, slug)
    _additions(corpus, dataset, new_corpus, coded_under)  # refuses unknown labels before anything is written
    digest, documents = content_digest(dataset), _documents_per_split(dataset)
    actor = Actor(Corpus.objects.get_or_create(slug=corpus.slug)[0], user)
    with staged_batch(actor, progress) as batch:
        additions = _additions(actor.corpus, dataset, new_corpus, coded_under)
        founding = (new_corpus.rule(), new_corpus.policy()) if new_corpus and not actor.corpus.head else None
        rows, total = BatchRows(actor, batch, founding), len(dataset.records)
        leakage = GrowingLeakage(actor.corpus)
        # Each row links to rows that its turn has just made or checked. Looking them up again costs a tenth.
        with connection.constraint_checks_disabled():
            for addition in additions:
                rows.stage(addition)
                leakage.add(addition.sentences)
                progress(_("Storing sentences"), additions.done, total)
        if not changes_anything(additions.counts):
            return Imported(actor.corpus, dataset.notes, None, additions.counts)

        batch.files = [asdict(file) for file in dataset.files]
        batch.options = {**dataset.options, "content": digest}
        batch.passport = {**dataset.passport, "notes": [asdict(note) for note in dataset.notes]}
        batch.counts = {
            **+additions.counts,
            **leakage.as_counts(),
            "coders": additions.coders,
            "attributes": dataset.attribute_names if additions.counts["sentences"] else [],
            "documents": dict(documents),
            "lengths": {str(length): count for length, count in rows.lengths.items()},
        }
        batch.last_sentence, batch.heartbeat = rows.last_sentence, None
        with turn(actor, batch):
            is_new = not actor.corpus.head
            if new_corpus and is_new:
                _found(actor, new_corpus)
            if actor.corpus.rule.codebook.by_key.keys() != additions.codebook.by_key.keys():
                raise Conflict(
                    _("The coding rule gained a question meanwhile, so nothing was stored. Start again.")
                )
            actor.corpus.last_sentence = rows.last_sentence
            details = {"files": batch.files, **+additions.counts}
            entry = trail.append(
                actor,
                Action.BATCH_IMPORTED,
                new=batch.file_names,
                details=details,
                rows=[batch],
                seal=rows.seal,
            )
            rows.publish(entry)
    before, after = (reading_of(actor.corpus, number) for number in (entry.number - 1, entry.number))
    moves = [] if is_new or not after.target else describe_moves(cells_of(before), cells_of(after))
    return Imported(actor.corpus, dataset.notes, entry, additions.counts, moves, leakage.total)
