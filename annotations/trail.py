"""Appending to the audit trail, and what exactly is hashed. docs/audit-trail.md is the public statement."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC
from hashlib import sha256
from typing import Any

import orjson
from django.utils import timezone

from annotations.codebook.question import Question
from annotations.models import Entry, Objection, Recorded, Remark, Sentence
from annotations.models.per_request import save_head
from annotations.permissions import Actor

FORMAT = "1"
# Entry fields in the order in which they are hashed, after the format and the corpus's uid.
HASHED = (
    "number",
    "previous_hash",
    "time",
    "actor",
    "action",
    "record_id",
    "old_value",
    "new_value",
    "reason_digest",
    "rule_version",
    "policy_version",
    "objection",
    "details",
    "rows_digest",
)
TIME = HASHED.index("time")


def canonical(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def as_texts(values: Sequence[Any]) -> list[str]:
    """The HASHED values of one entry as they are hashed and exported."""
    texts = ["" if value is None else str(value) for value in values]
    texts[TIME] = values[TIME].astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
    return texts


def hash_of(corpus_uid: str, texts: Sequence[str]) -> str:
    return sha256(canonical([FORMAT, corpus_uid, *texts])).hexdigest()


def reason_digest(salt: str, text: str) -> str:
    return sha256((salt + text).encode()).hexdigest()


class Seal:
    """The digest, table by table, of the rows that one entry made. Add a table's rows in the order of id."""

    def __init__(self) -> None:
        self._tables: dict[str, Any] = defaultdict(sha256)

    def add(self, model: type[Recorded], rows: Iterable[Sequence[Any]]) -> None:
        option = orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
        lines, always = bytearray(), len(model.SEALED)
        # Not a join: each result of orjson holds kilobytes until it is let go.
        for row in rows:
            size = len(row)
            while size > always and not row[size - 1]:
                size -= 1
            lines += orjson.dumps(row[:size], option=option)
        if lines:
            self._tables[model.__name__].update(lines)

    def __str__(self) -> str:
        return " ".join(f"{table}:{digest.hexdigest()}" for table, digest in sorted(self._tables.items()))


def append(
    actor: Actor,
    action: str,
    *,
    sentence: Sentence | None = None,
    question: Question | None = None,
    objection: Objection | None = None,
    old: str = "",
    new: str = "",
    reason: str = "",
    details: Mapping[str, Any] | None = None,
    rows: Sequence[Recorded] = (),
    seal: Seal | None = None,
) -> Entry:
    """Saves `rows` as made by the next entry, and appends that entry. The corpus must be locked.

    Free text goes in `reason` and nowhere else, because only that can be redacted.
    """
    corpus, seal = actor.corpus, seal or Seal()
    number = corpus.head + 1
    if question and len(corpus.rule.codebook.by_key) > 1:
        details = {**(details or {}), "question": question.name, "question_key": question.key}
    for row in rows:
        row.corpus, row.entry = corpus, number
        row.save()
        seal.add(type(row), [[getattr(row, field) for field in row.sealed_fields()]])
    salt = secrets.token_hex(16)
    # Only a request's first entry carries its key.
    request_key, request_digest = actor.fingerprint or (None, "")
    actor.fingerprint = None
    entry = Entry(
        corpus=corpus,
        number=number,
        time=timezone.now(),
        actor=actor.name,
        user=actor.user,
        action=str(action),
        record_id=sentence.record_id if sentence else "",
        old_value=old,
        new_value=new,
        rule_version=corpus.rule.version,
        policy_version=corpus.policy.version,
        objection=objection.pk if objection else None,
        details=canonical(details).decode() if details else "",
        reason_digest=reason_digest(salt, reason) if reason else "",
        rows_digest=str(seal),
        previous_hash=corpus.head_hash,
        request_key=request_key,
        request_digest=request_digest,
    )
    entry.hash = hash_of(str(corpus.uid), as_texts([getattr(entry, field) for field in HASHED]))
    entry.save()
    if reason:
        Remark.objects.create(entry=entry, salt=salt, text=reason)
    corpus.head, corpus.head_hash = number, entry.hash
    save_head(corpus)
    return entry
