from typing import Any

from django.http import HttpRequest
from ninja import Body, File, Router, UploadedFile
from pydantic import BaseModel, Field

from annotations.actions.importing.withdrawals import withdraw_import
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.api.jobs import USUAL, ImportIn, JobOut, start_import
from annotations.api.trail import EntryOut, described_entry
from annotations.models import Role
from annotations.permissions import READERS
from annotations.queries.importing.passport import imports_of
from annotations.queries.importing.withdrawal_effect import WORK_LISTED, WithdrawalEffect

router = Router(tags=["Imports"], auth=Bearer(Role.ADMIN))


class ImportOut(BaseModel):
    entry: EntryOut
    withdrawal: EntryOut | None


class EffectOut(BaseModel):
    seen_entry: int = Field(description="Send it with the withdrawal, to be refused if more work came in.")
    effect: list[str] = Field(description="In words, with the moves of the confusion table.")
    sentences: int = Field(description="How many leave the corpus.")
    relabelled: int = Field(description="How many stay, and lose the import's labels and references.")
    work: dict[str, int] = Field(description="The later entries about the sentences that leave, by action.")
    latest_work: list[EntryOut]


class WithdrawalIn(Write):
    reason: str


@router.get("imports", response=list[ImportOut], auth=Bearer(*READERS))
def list_imports(request: HttpRequest, corpus: Slug) -> Any:
    """Of sentences, labels and predictions, oldest first."""
    return [
        {"entry": described_entry(entry), "withdrawal": withdrawal and described_entry(withdrawal)}
        for entry, withdrawal in imports_of(actor_of(request).corpus)
    ]


@router.post("imports", response={202: JobOut})
def add_import(
    request: Any, corpus: Slug, file: File[list[UploadedFile]], options: Body[ImportIn] = USUAL
) -> Any:
    """Add sentences and labels, all or nothing. Follow the job."""
    return start_import(request, corpus, file, options, founds=False)


@router.get("imports/{entry}/withdrawal", response=EffectOut)
def get_withdrawal(request: HttpRequest, corpus: Slug, entry: int) -> Any:
    """What withdrawing the import would do. It changes nothing."""
    effect = WithdrawalEffect(actor_of(request).corpus, entry)
    return {
        "seen_entry": effect.corpus.head,
        "effect": effect.describe(),
        "sentences": effect.sentences,
        "relabelled": len(effect.relabelled),
        "work": effect.work_by_action,
        "latest_work": [described_entry(each) for each in effect.work.reverse()[:WORK_LISTED]],
    }


@router.post("imports/{entry}/withdrawal", response={201: Written})
def withdraw_an_import(request: HttpRequest, corpus: Slug, entry: int, body: WithdrawalIn) -> Any:
    """Afterwards the corpus reads as if the import had not happened."""
    return created(withdraw_import(actor_of(request, body), number=entry, reason=body.reason))
