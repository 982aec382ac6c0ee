"""Importing a dataset into a new or an existing corpus, all or nothing."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, field

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.batch_rows import BatchRows
from annotations.actions.members import grant_roles
from annotations.actions.staging import Progress, no_progress, staged_batch, turn
from annotations.formats.codebook import Codebook
from annotations.formats.dataset import Dataset
from annotations.formats.problems import Problem
from annotations.models import Action, Corpus, Entry, Policy, Role, Rule
from annotations.permissions import Actor, require_may_create_corpus, roles_in
from annotations.queries.additions import RECORDS_PER_STEP, Additions, content_digest, imported_before
from annotations.refusals import Invalid, NotAllowed


@dataclass(frozen=True)
class Founding:
    """What a new corpus starts with. An import into an existing one needs none, and ignores it."""

    codebook: Codebook
    title: str = ""
    purpose: str = ""
    votes: tuple[str, ...] = ()  # label keys; the target's if empty
    min_coders: int = 2
    threshold: float = 0.5


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    notes: list[Problem]  # on the files
    entry: Entry | None = None  # None when nothing was stored
    counts: Counter[str] = field(default_factory=Counter)

    def describe(self) -> list[str]:
        """In words that fit a preview as well as a finished import."""
        counts = self.counts
        lines = [_("Nothing to add: the corpus already has all of this.")]
        if counts["sentences"] or counts["coder_labels"] or counts["references"]:
            lines = [
                _("New sentences: %(sentences)s. Coder labels: %(coder_labels)s. References: %(references)s.")
                % counts
            ]
        notes = {
            "labels_replaced": _("Coder labels that supersede an earlier imported one: %(count)s."),
            "references_replaced": _("References that supersede an earlier imported one: %(count)s."),
            "labels_kept": _(
                "Coder labels passed over because that coder has labelled the sentence here: %(count)s."
            ),
            "references_kept": _("References passed over because the sentence’s was set here: %(count)s."),
            "descriptions_kept": _(
                "Known sentences that keep their first split, document and attributes, though the file gives "
                "others: %(count)s. To use those, import into a new corpus."
            ),
        }
        lines += [note % {"count": counts[name]} for name, note in notes.items() if counts[name]]
        return lines + [note.describe(_) for note in self.notes]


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


def _additions(corpus: Corpus, dataset: Dataset, founding: Founding | None) -> Additions:
    if corpus.head:
        return Additions(corpus, dataset, corpus.rule.codebook, corpus.rule.version)
    if founding is None:
        raise Invalid(_("A new corpus needs a coding rule."))
    return Additions(corpus, dataset, founding.codebook, 1)


def preview_batch(
    user: User | None, slug: str, dataset: Dataset, founding: Founding | None = None
) -> Imported:
    """What `import_batch` would store. Stores nothing."""
    corpus = corpus_to_import_into(user, slug)
    if corpus.head and imported_before(corpus, content_digest(dataset)):
        return Imported(corpus, dataset.notes)
    additions = _additions(corpus, dataset, founding)
    for _addition in additions:
        pass
    return Imported(corpus, dataset.notes, None, additions.counts)


def _found(actor: Actor, founding: Founding) -> None:
    corpus, codebook = actor.corpus, founding.codebook
    corpus.title = founding.title or corpus.slug
    corpus.save(update_fields=["title"])
    corpus.rule = Rule(version=1, content=codebook.as_json())
    corpus.policy = Policy(
        version=1,
        votes=list(founding.votes or codebook.target),
        min_coders=founding.min_coders,
        threshold=float(founding.threshold),
    )
    rows = [corpus.rule, corpus.policy]
    trail.append(actor, Action.CORPUS_CREATED, new=corpus.slug, reason=founding.purpose, rows=rows)
    if actor.user and not actor.user.is_superuser:
        grant_roles(actor, actor.user, Role.values)


def _documents_per_split(dataset: Dataset) -> Counter[str]:
    return Counter(split for split, document in {(r.split, r.document) for r in dataset.records} if document)


def import_batch(
    user: User | None,
    slug: str,
    dataset: Dataset,
    founding: Founding | None = None,
    *,
    progress: Progress = no_progress,
) -> Imported:
    """`user` is None on the command line."""
    corpus = corpus_to_import_into(user, slug)
    _additions(corpus, dataset, founding)  # refuses unknown labels before anything is written
    digest, documents = content_digest(dataset), _documents_per_split(dataset)
    actor = Actor(Corpus.objects.get_or_create(slug=corpus.slug)[0], user)
    with staged_batch(actor, progress) as batch:
        if imported_before(actor.corpus, digest):
            return Imported(actor.corpus, dataset.notes)
        additions = _additions(actor.corpus, dataset, founding)
        rows, total = BatchRows(actor, batch), len(dataset.records)
        for step, addition in enumerate(additions, 1):
            rows.stage(addition)
            progress(_("Storing sentences"), min(step * RECORDS_PER_STEP, total), total)
        if not additions.anything:
            return Imported(actor.corpus, dataset.notes, None, additions.counts)

        batch.files = [asdict(file) for file in dataset.files]
        batch.options = {**dataset.options, "content": digest}
        batch.passport = {**dataset.passport, "notes": [asdict(note) for note in dataset.notes]}
        batch.counts = {
            **+additions.counts,
            "coders": list(additions.coders),
            "attributes": dataset.attribute_names if additions.counts["sentences"] else [],
            "documents": dict(documents),
            "lengths": {str(length): count for length, count in rows.lengths.items()},
        }
        batch.last_sentence, batch.heartbeat = rows.last_sentence, None
        with turn(actor, batch):
            if founding and not actor.corpus.head:
                _found(actor, founding)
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
    return Imported(actor.corpus, dataset.notes, entry, additions.counts)
