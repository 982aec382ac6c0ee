"""Tags and filters that every template has."""

import secrets
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from annotations.codebook.question import (
    NONE_OF_THESE,
    NONE_OF_THESE_NAME,
    NOT_ASKED,
    NOT_ASKED_NAME,
    Label,
    Question,
    keys_in,
)
from annotations.models import ReferencePath
from annotations.queries import numbers, wording
from annotations.queries.audit import entry_wording
from annotations.queries.reading import Cause, Standing
from annotations.stats.confusion import Table
from annotations.stats.figure import Figure
from annotations.web.reading_params import figure_url, question_query, sentences_url

register = template.Library()
GROUP_COLOURS = 5

register.simple_tag(figure_url)
register.simple_tag(question_query)
register.simple_tag(sentences_url)
register.filter(wording.routing_reason)
register.filter(wording.score_in_words)
register.filter(numbers.number)
register.filter(numbers.roughly)
register.filter(numbers.fixed)
register.filter(numbers.percent)
register.filter(entry_wording.actor_name)
register.filter(entry_wording.value_in)


@lru_cache(maxsize=4096)
def _reverse(name: str, *args: object) -> str:
    return reverse(name, args=args)


@register.simple_tag(takes_context=True)
def page(context: Context, name: str, *args: object) -> str:
    """The URL of a page of the current corpus."""
    return _reverse(name, context["corpus"].slug, *args)


@register.simple_tag(takes_context=True)
def write_fields(context: Context, when_archived: bool = False) -> str:
    """For a form that writes: the CSRF token, the entry on show, its author and a key against repeats.

    In an archived corpus the stylesheet takes the form away, unless it works `when_archived`.
    """
    actor = context.get("actor")  # a notice's page has none
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="seen_entry" value="{}"{}>'
        '<input type="hidden" name="author" value="{}">'
        '<input type="hidden" name="request_key" value="{}">',
        context["csrf_token"],
        context["corpus"].head,
        " data-read-only" if context["corpus"].archived and not when_archived else "",
        actor.user.pk if actor and actor.user else "",
        secrets.token_urlsafe(16),
    )


@lru_cache(maxsize=2000)
def _chips(names_and_classes: tuple[tuple[str, str], ...]) -> str:
    return format_html_join(" ", '<span class="{1}">{0}</span>', names_and_classes)


@register.simple_tag(takes_context=True)
def chip(
    context: Context, label: Label | str | None, question: Question | None = None, version: int | None = None
) -> str:
    """An answer, or its key, as its labels in their groups' colours. The question defaults to `reading`'s.

    With the `version` that a key was given under, one whose meaning has changed since is marked too.
    """
    question = question or context["reading"].question
    key = label.key if isinstance(label, Label) else label
    if not key or key == NOT_ASKED:
        return format_html('<span class="muted">{}</span>', _(NOT_ASKED_NAME) if key else _("no reference"))
    if key == NONE_OF_THESE:
        return format_html('<span class="chip">{}</span>', _(NONE_OF_THESE_NAME))
    chips = {}
    for each in sorted(keys_in(key), key=lambda each: question.positions.get(each, len(question.labels))):
        if part := question.read(each) if version is None else question.read_given(each, version):
            group = list(question.groups).index(part.group) % GROUP_COLOURS
            chips[part.name] = "chip target" if part.key in question.target else f"chip group-{group}"
        else:
            chips[_("%(label)s, to be recoded") % {"label": question.name_of(each)}] = "chip"
    return _chips(tuple(chips.items()))


@register.filter
def answer_name(name: str) -> str:
    """An answer as the trail writes it, in the reader's language. Labels' own names are users' text."""
    return _(name) if name in (NONE_OF_THESE_NAME, NOT_ASKED_NAME) else name


@register.filter
def breakable(name: str) -> str:
    """Browsers break a line at a space or a hyphen, but not at the underscores that names often have."""
    return format_html_join(mark_safe("_<wbr>"), "{}", zip(name.split("_")))


@register.filter
def count(value: int | None) -> str:
    return "" if value is None else number_format(value, force_grouping=True)


@register.filter
def coefficient(value: float | None) -> str:
    return _("undefined") if value is None else numbers.fixed(value, 3)


@register.filter
def why_undefined(figure: Figure) -> Any:
    return wording.UNDEFINED_BECAUSE[figure.cause] if figure.cause else ""


@register.filter
def when(moment: datetime) -> str:
    """In UTC; the page's script turns it into the reader's local time."""
    moment = moment.astimezone(UTC)
    return format_html(
        '<time datetime="{}">{} UTC</time>', moment.isoformat(timespec="seconds"), f"{moment:%Y-%m-%d %H:%M}"
    )


@register.filter
def cell_name(cell: str) -> str:
    return (
        f"{cell.upper()} ({wording.CELL_NAMES[cell]})"
        if cell in wording.CELL_NAMES
        else _("outside the table")
    )


@register.filter
def place(standing: Standing) -> str:
    """A sentence's cell, or why it is in none."""
    if standing.cell:
        return cell_name(standing.cell)
    return _("outside the table (%(cause)s)") % {"cause": Cause(standing.cause).label}


@register.filter
def split_name(split: str) -> Any:
    return wording.SPLIT_NAMES.get(split) or (_("all") if split == "all" else _("none"))


@register.filter
def path_name(path: str) -> str:
    return str(ReferencePath(path).label) if path else ""


@register.filter
def translated(text: str) -> str:
    """For stored text that may be one of Prigovor's own messages."""
    return _(text) if text else ""


@register.filter
def worded_rates(table: Table) -> list[tuple[Any, ...]]:
    """(name, numerator in words, denominator in words, rate) for each rate."""
    return [(*wording.RATE_WORDS[name], rate) for name, rate in table.rates.items()]


@register.filter
def words(text: str) -> list[str]:
    return text.split()
