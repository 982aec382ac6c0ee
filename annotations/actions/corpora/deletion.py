"""Deleting a corpus with its trail, and whatever else the home holds of it."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from annotations.actions.accounts.accounts import has_admin
from annotations.actions.base import corpus_transaction
from annotations.actions.copies import copies_of
from annotations.actions.corpora.deleted_rows import delete_rows
from annotations.actions.corpora.receiving import contents_of
from annotations.actions.corpora.sample import LIBRARY_SLUG, SLUG
from annotations.actions.erasure import empty_write_ahead_log
from annotations.formats.export.corpus_file import is_corpus_file
from annotations.formats.tables.text import source_file
from annotations.models import Batch, Corpus, Entry, Job, Objection, Role, Sentence
from annotations.models.corpus_tables import rows_of
from annotations.models.search_index import finish_forgetting
from annotations.permissions import Actor, may_delete_corpus
from annotations.problems import BadFile
from annotations.queries.audit.entries import entries_of
from annotations.refusals import Conflict, Invalid, NotAllowed


@dataclass
class Loss:
    """What deleting a corpus destroys."""

    sentences: int
    objections: int
    entries: int
    files: list[str]  # in the home: downloads that it was imported from, and automatic backups that hold it


def _sources(corpus: Corpus) -> list[dict[str, Any]]:
    return [file for files in rows_of(Batch, corpus).values_list("files", flat=True) for file in files]


def _is_source_or_export(file: Path, corpus: Corpus) -> bool:
    if is_corpus_file(file):
        with suppress(BadFile):
            return rows_of(Entry, corpus).filter(hash=contents_of(file).hash).exists()
    digests = {each["sha256"] for each in _sources(corpus) if each["size"] == file.stat().st_size}
    return bool(digests) and source_file(file, file.name).sha256 in digests


def _jobs(corpus: Corpus) -> QuerySet[Job]:
    """Its own, and uploads of its files that wait to become a corpus, as after going Back to upload again."""
    existing = Corpus.objects.filter(head__gt=0).values("slug")
    waiting = Job.objects.filter(status=Job.Status.WAITING).exclude(corpus_slug__in=existing)
    strays = [
        job.pk
        for job in waiting
        if any(_is_source_or_export(file, corpus) for file in job.folder.glob("*/*"))
    ]
    return Job.objects.filter(Q(corpus_slug__iexact=corpus.slug) | Q(pk__in=strays))


def _files(corpus: Corpus) -> list[Path]:
    sources = {file["name"] for file in _sources(corpus)}
    downloads = [path for path in sorted((settings.HOME / "downloads").glob("*")) if path.name in sources]
    return [*downloads, *copies_of(corpus).backups]


def require_may_delete(actor: Actor) -> None:
    if not may_delete_corpus(actor.user):
        raise NotAllowed(_("Only a superuser can delete a corpus."))


def loss_of(actor: Actor) -> Loss:
    require_may_delete(actor)
    corpus = actor.corpus
    files = [path.relative_to(settings.HOME).as_posix() for path in _files(corpus)]
    return Loss(rows_of(Sentence, corpus).count(), rows_of(Objection, corpus).count(), corpus.head, files)


def _forget_drafts(corpus: Corpus) -> None:
    """Text that was typed on the corpus's pages, and waits in a session."""
    marks = reverse("overview", args=[corpus.slug]), str(corpus.uid)
    for session in Session.objects.iterator():
        held = session.get_decoded()
        kept = {
            key: value for key, value in held.items() if not any(mark in f"{key} {value}" for mark in marks)
        }
        if kept != held:
            Session.objects.save(session.session_key, kept, session.expire_date)


def delete_corpus(actor: Actor, *, confirm: str) -> Loss:
    with corpus_transaction(actor, Role.ADMIN, when_archived=True):
        corpus, loss = actor.corpus, loss_of(actor)
        if confirm != corpus.slug:
            raise Invalid(_("To delete this corpus, type its name: %(name)s") % {"name": corpus.slug})
        if actor.seen_entry is not None and actor.seen_entry < corpus.head:
            message = _(
                "Work was done here since you opened this page, so nothing was deleted. Check it first."
            )
            raise Conflict(message, list(entries_of(corpus).filter(number__gt=actor.seen_entry)[:20]))
        files, jobs = _files(corpus), _jobs(corpus)
        folders = [job.folder for job in jobs]
        jobs.delete()
        _forget_drafts(corpus)
        delete_rows(corpus)
        if corpus.slug in (SLUG, LIBRARY_SLUG) and not has_admin():
            Corpus.objects.create(slug=corpus.slug)  # unseen; it tells a first start not to load the sample
        # Before the commit, since afterwards nothing would say whose they were.
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        for file in files:
            file.unlink(missing_ok=True)
        transaction.on_commit(finish_forgetting, robust=True)
        transaction.on_commit(empty_write_ahead_log, robust=True)
    return loss
