"""What the home holds of a corpus's texts outside the corpus's own tables."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from django.conf import settings
from django.contrib.sessions.models import Session

from annotations.actions.importing.jobs import clear_uploads, discard_job
from annotations.models import Corpus, Job
from annotations.queries.audit.quotations import Words, reworded

NO_WORDS = Words([])


@dataclass
class Copies:
    backups: list[Path]  # those that Prigovor made by itself, before an upgrade or a restore
    uploads: list[Job]  # waiting for an admin's word

    def delete(self) -> None:
        for job in self.uploads:
            discard_job(job)
        clear_uploads()
        for backup in self.backups:
            backup.unlink(missing_ok=True)


def _may_hold(backup: Path, corpus: Corpus) -> bool:
    try:
        with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as copy:
            found = copy.execute("SELECT 1 FROM annotations_corpus WHERE uid = ?", [corpus.uid.hex])
            return bool(found.fetchall())
    except sqlite3.DatabaseError:  # a damaged copy still has its bytes
        return True


def _quotes(job: Job, words: Words) -> bool:
    files = (file for file in job.folder.rglob("*") if words.texts and file.is_file())
    return any(words.occur_in(file.read_text("utf-8", errors="replace")) for file in files)


def copies_of(corpus: Corpus, words: Words = NO_WORDS) -> Copies:
    """With `words`, also the uploads for other corpora that hold them."""
    backups = sorted((settings.HOME / "backups").glob("before-*.sqlite3"))
    waiting = Job.objects.filter(status=Job.Status.WAITING)
    return Copies(
        [backup for backup in backups if _may_hold(backup, corpus)],
        [job for job in waiting if job.corpus_slug == corpus.slug or _quotes(job, words.telling)],
    )


def strike_from_scraps(words: Words) -> None:
    """From what imports were told and said, and from the drafts and unsent forms that wait in sessions."""
    strike = words.telling.struck_from
    for name in ("message", "options"):
        for pk, kept in Job.objects.values_list("pk", name):
            if (struck := reworded(kept, strike)) != kept:
                Job.objects.filter(pk=pk).update(**{name: struck})

    def in_a_form(form: str) -> str:
        fields = parse_qsl(form, keep_blank_values=True)
        struck = [(name, strike(value)) for name, value in fields]
        return form if struck == fields else urlencode(struck)

    for session in Session.objects.all():
        kept = session.get_decoded()
        if (struck := reworded(kept, in_a_form)) != kept:
            Session.objects.save(session.session_key, struck, session.expire_date)
