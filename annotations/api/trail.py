from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from annotations.api.base import Bearer, Slug, actor_of
from annotations.api.paging import PageIn
from annotations.models import Action, Entry
from annotations.permissions import READERS
from annotations.queries.audit.entries import entries_of
from annotations.queries.moments import entry_at

router = Router(tags=["Audit trail"], auth=Bearer(*READERS))


class EntryOut(BaseModel):
    number: int
    time: datetime
    actor: str
    action: str
    record_id: str
    old_value: str
    new_value: str
    reason: str | None = Field(description="Null once redacted.")
    rule_version: int
    policy_version: int
    objection: int | None
    details: dict[str, Any]
    previous_hash: str
    hash: str


class EntryFilters(BaseModel):
    record_id: str = ""
    action: list[Action] = []
    as_of: str = Field("", description="The last entry: its number, or an ISO date or time.")


class EntryPage(BaseModel):
    entry: int
    items: list[EntryOut]
    next: int | None


def described_entry(entry: Entry) -> dict[str, Any]:
    remark = getattr(entry, "remark", None)
    reason = "" if remark is None else None if remark.redacted_by else remark.text
    stored = {name: getattr(entry, name) for name in EntryOut.model_fields if name != "reason"}
    return {**stored, "reason": reason, "details": entry.facts}


@router.get("entries", response=EntryPage)
def list_entries(request: HttpRequest, corpus: Slug, page: Query[PageIn], chosen: Query[EntryFilters]) -> Any:
    """The entries after number `after`, in order."""
    audited = actor_of(request).corpus
    head = entry_at(audited, chosen.as_of) if chosen.as_of else audited.head
    entries = entries_of(audited).filter(number__gt=min(page.after, head), number__lte=head)
    narrowed = {"record_id": chosen.record_id, "action__in": chosen.action}
    entries = entries.filter(**{name: each for name, each in narrowed.items() if each})
    found, last = page.cut(entries[: page.to_fetch], lambda entry: entry.number)
    return {
        "entry": head,
        "items": [described_entry(entry) for entry in found],
        "next": last,
    }
