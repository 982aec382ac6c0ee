"""The page on which an admin sees what erasing some sentences would do, and does it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from annotations.actions.audit.erasures import erase_sentences, refuse_if_erased_already, side_effects
from annotations.actions.copies import copies_of
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.audit.erasures import ErasurePlan, sentences_named
from annotations.queries.visible import ever_published, published
from annotations.web.attempts import Attempt
from annotations.web.audit.redactions import RedactionForm
from annotations.web.base import READ_WRITE, go, page, show, whole_number

MOST_LISTED = 50


class RecordForm(forms.Form):
    record_id = forms.CharField(label=_("Record"), help_text=_("Also one of a withdrawn import."))


class ErasureForm(RedactionForm):
    remove_quotes = forms.BooleanField(
        label=_("Also remove the quotations listed above"),
        help_text=_("It is struck from contexts and the rule. A reason that quotes it is redacted whole."),
        required=False,
    )
    drop_labels = forms.BooleanField(
        label=_("Also take the labels and references out of the figures"),
        help_text=_("Figures as of earlier entries keep them."),
        required=False,
    )
    field_order = ["remove_quotes", "drop_labels"]


def _choosing(ids: list[int]) -> str:
    return "?" + urlencode({"sentence": ids}, doseq=True)


def _preview(actor: Actor, ids: list[int], form: ErasureForm) -> dict[str, object]:
    corpus, plan = actor.corpus, ErasurePlan(actor.corpus, ids)
    refuse_if_erased_already(plan)
    found = plan.elsewhere
    is_quoted = bool(found.contexts or plan.reasons or plan.rules)
    if not is_quoted:
        del form.fields["remove_quotes"]

    def listed(others: dict[int, str]) -> list[tuple[object, str]]:
        sentences = ever_published(corpus).filter(id__in=list(others)[:MOST_LISTED]).order_by("id")
        return [(each, _choosing([*ids, each.pk])) for each in sentences]

    return {
        "plan": plan,
        "form": form,
        "chosen": [(each, _choosing([pk for pk in ids if pk != each.pk])) for each in plan.sentences],
        "same_text": listed(found.texts),
        "with_all": _choosing([*ids, *list(found.texts)[:MOST_LISTED]]),
        "in_context": listed(found.contexts),
        "is_quoted": is_quoted,
        "quoting_reasons": entries_of(corpus).filter(number__in=plan.reasons[:MOST_LISTED]),
        "other_reasons": entries_of(corpus).filter(number__in=plan.other_reasons[:MOST_LISTED]),
        "side_effects": list(side_effects(copies_of(corpus, plan.words), list(plan.strata_left_in_trail()))),
    }


@page((Role.ADMIN,), READ_WRITE)
def erase(request: HttpRequest, actor: Actor) -> HttpResponse:
    ids = list(filter(None, map(whole_number, request.GET.getlist("sentence"))))
    naming = RecordForm(request.GET if "record_id" in request.GET else None)
    form = ErasureForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if naming.is_valid():
            ids = sentences_named(actor.corpus, [naming.cleaned_data["record_id"]])
        if form.is_valid():
            chosen = form.cleaned_data
            entry = erase_sentences(
                actor,
                sentence_ids=ids,
                reason=chosen["text"],
                keep_labels=not chosen["drop_labels"],
                remove_quotes=chosen["remove_quotes"],
            )
            messages.success(request, f"{entry.title}.")
            is_shown = published(actor.corpus).filter(id=ids[0]).exists()
            return go(actor, "sentence", ids[0]) if is_shown else go(actor, "trail")
    with snapshot():
        context = _preview(actor, ids, form) if ids else {"form": naming}
        return show(request, actor, "audit/erase.html", context, refusal=attempt.refusal)
