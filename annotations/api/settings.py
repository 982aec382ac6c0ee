from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel

from annotations.actions.corpora import settings
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Entry, Role
from annotations.refusals import Invalid

router = Router(tags=["Corpora"], auth=Bearer(Role.ADMIN))

# By setting: its action, and that action's argument.
SETTERS: dict[str, tuple[Callable[..., Entry], str]] = {
    "coders_per_sentence": (settings.set_coders_per_sentence, "coders"),
    "codes_referenced": (settings.set_codes_referenced, "on"),
    "neighbours": (settings.set_neighbours, "neighbours"),
    "decision_days": (settings.set_decision_days, "days"),
    "allows_self_decision": (settings.set_self_decision, "allowed"),
}


class Settings(BaseModel):
    coders_per_sentence: int | None = None
    codes_referenced: bool | None = None
    neighbours: int | None = None
    decision_days: int | None = None
    allows_self_decision: bool | None = None


class SettingIn(Settings, Write):
    """One of them, since each change is an entry."""


@router.get("settings", response=Settings)
def get_settings(request: HttpRequest, corpus: Slug) -> Any:
    """How the corpus is coded, and how its cases are decided."""
    return {name: getattr(actor_of(request).corpus, name) for name in SETTERS}


@router.post("settings", response={201: Written})
def change_setting(request: HttpRequest, corpus: Slug, body: SettingIn) -> Any:
    """Change one setting."""
    given = body.model_dump(include=set(SETTERS), exclude_none=True)
    if len(given) != 1:
        raise Invalid(f"Give one of {', '.join(SETTERS)}.")
    name, value = given.popitem()
    write, argument = SETTERS[name]
    return created(write(actor_of(request, body), **{argument: value}))
