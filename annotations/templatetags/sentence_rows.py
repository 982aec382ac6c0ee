"""A row of a list of sentences. Worked out here, because a template takes several times as long."""

from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.reading import Cause
from annotations.queries.wording import score_in_words
from annotations.templatetags.prigovor import chip, count, page, place, split_name

register = template.Library()
MOST_CODERS, MOST_CONTEXT_FIELDS = 12, 3
LONGEST_TEXT, LONGEST_CONTEXT = 400, 90


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def _coders(context: Context, seen: SentenceView) -> str:
    question = seen.reading.question
    shown = [chip(context, key, question, version) for _coder, key, version in seen.codings[:MOST_CODERS]]
    if more := len(seen.codings) - len(shown):
        shown.append(format_html('<span class="muted">+{}</span>', count(more)))
    return mark_safe(("<br>" if question.takes_several else " ").join(shown))


def _reference(context: Context, seen: SentenceView) -> str:
    state = seen.standing.state
    if seen.standing.cause == Cause.NOT_ASKED:
        return format_html('<span class="muted">{}</span>', _("not asked"))
    return chip(context, state.reference, seen.reading.question, state.reference_rule)


def _status(seen: SentenceView) -> str:
    if seen.standing.state.dispute == "open":
        return "disputed"
    if seen.standing.state.reviewed:
        return "reviewed"
    return "sent" if seen.standing.sent and seen.reading.is_routed else ""


@register.simple_tag(takes_context=True)
def sentence_cells(context: Context, seen: SentenceView) -> dict[str, Any]:
    standing = seen.standing
    return {
        "url": page(context, "sentence", seen.id),
        "record_id": seen.record_id,
        "context": [(name, _cut(text, LONGEST_CONTEXT)) for name, text in seen.context[:MOST_CONTEXT_FIELDS]],
        "text": _cut(seen.text, LONGEST_TEXT),
        "split": standing.state.split and str(split_name(standing.state.split)),
        "coders": _coders(context, seen),
        "reference": _reference(context, seen),
        "score": score_in_words(seen),
        "cell": standing.cell.upper(),
        "place": standing.cell and place(standing),
        "status": _status(seen),
    }
