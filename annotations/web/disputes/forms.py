"""The forms of review, reconciliation, cases and notices."""

from typing import Any, Self, TypeVar

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.actions.disputes.notices import MOST_DAYS, USUAL_DAYS
from annotations.actions.disputes.reasons import save_reason
from annotations.codebook.question import NAME_SEPARATOR, Label, Question
from annotations.models import Entry
from annotations.permissions import Actor
from annotations.web.answers import AnswerField
from annotations.web.forms import cleaned
from annotations.web.unsent import kept_form

F = TypeVar("F", bound=forms.Form)


def _row_id() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)


def _writing(label: Any, if_missing: Any, **attrs: str) -> forms.CharField:
    # The action checks the length: a browser counts a line break as one character, and sends two.
    widget = forms.Textarea({"dir": "auto", "rows": 2, "maxlength": LONGEST_TEXT, **attrs})
    return forms.CharField(label=label, widget=widget, error_messages={"required": if_missing})


def form_on_page(kind: type[F], request: HttpRequest, *, sent: bool, **options: Any) -> F:
    """Bound if it was sent. Otherwise it holds what was typed beside another form, or left unsent."""
    if sent and request.method == "POST":
        return kind(request.POST, **options)
    typed = request.POST or kept_form(request, having="text") or kept_form(request, having="comment")
    initial = options.pop("initial", {}) | typed.dict()
    return kind(initial=initial | {"label": NAME_SEPARATOR.join(typed.getlist("label"))}, **options)


class StepForm(forms.Form):
    """Which button was pressed, and on what."""

    step = forms.CharField(required=False)
    question = forms.CharField(required=False)
    objection = _row_id()
    notice = _row_id()
    skip = _row_id()
    entry = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


def step_of(request: HttpRequest) -> dict[str, Any]:
    return cleaned(StepForm(request.POST))


class _RowIds(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [pk for each in value or () if (pk := _row_id().clean(each))]


class ChecklistForm(forms.Form):
    """A page of sentences as it was shown, with the model whose labels stood beside them."""

    listed = _RowIds(required=False)
    ticked = _RowIds(required=False)
    model = forms.CharField(required=False)


class SavesReasons(forms.Form):
    """For a form whose `text` is a reason. With `saved`, one of those can stand for it or start it."""

    saved = forms.TypedChoiceField(label=_("Use a saved reason"), coerce=int, required=False)
    save = forms.BooleanField(label=_("Save this reason for reuse"), required=False)

    def __init__(self, *args: Any, saved: dict[int, str] | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.reasons = saved or {}
        menu: Any = self.fields["saved"]
        menu.choices = [("", "—"), *self.reasons.items()]
        self.fields["text"].required = not self.reasons

    def clean(self) -> None:
        typed = self.cleaned_data
        saved, text = self.reasons.get(typed.get("saved", 0), ""), typed.get("text", "")
        typed["text"] = text if saved in text else f"{saved} {text}".strip()
        if not typed["text"] and "text" not in self.errors:
            self.add_error("text", self.fields["text"].error_messages["required"])

    def save_reason_of(self, actor: Actor, entry: Entry) -> None:
        if self.cleaned_data["save"]:
            save_reason(actor, number=entry.number)


class ObjectionForm(forms.Form):
    text = _writing(_("Justification"), _("An objection needs a justification."))
    if_unanswered = _("Choose the label that you propose.")

    def __init__(self, *args: Any, question: Question, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["label"] = AnswerField(question, error_messages={"required": self.if_unanswered})

    def offering_all_but(self, reference: Label | None) -> Self:
        self.fields["label"].widget.current = reference
        return self


class ReconciliationForm(SavesReasons, ObjectionForm):
    cites = _row_id()
    text = _writing(_("Reason"), _("A reconciliation needs a reason."))
    if_unanswered = _("Choose the reference label.")


class MajorityForm(SavesReasons):
    text = _writing(_("Reason"), _("A reconciliation needs a reason."))
    previewed = forms.CharField()


class SharedDecisionForm(SavesReasons):
    text = _writing(_("Reason"), _("A decision needs a reason."), **{"data-key": "r"})


class DecisionForm(SharedDecisionForm):
    cites = _row_id()
    rule_gap = forms.BooleanField(label=_("This points to a gap in the rule"), required=False)


class AppealForm(forms.Form):
    text = _writing(_("Why should a third person look at this again?"), _("An appeal needs a justification."))

    def __init__(self, *args: Any, objection: int | None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.auto_id = f"appeal-{objection}-%s"
        # A decision's reason and another objection's justification come under the same name.
        if self.initial.get("objection") != str(objection):
            self.initial = {}


class CommentForm(forms.Form):
    comment = _writing(_("Your comment"), _("Write the comment first."), **{"data-key": "m"})
    use_required_attribute = False  # it shares the page's form with the decision


class NoticeForm(forms.Form):
    text = forms.CharField(
        label=_("Who gets it, and how to reach them"),
        help_text=_(
            "Only admins see this. It stays out of the audit trail and exports, and you can erase it."
        ),
        max_length=LONGEST_TEXT,
        widget=forms.TextInput({"autocomplete": "off", "id": "contact"}),
        error_messages={"required": _("Say who gets this notice.")},
    )
    days = forms.IntegerField(
        label=_("Days until the link expires"), min_value=1, max_value=MOST_DAYS, initial=USUAL_DAYS
    )


class LinkForm(forms.Form):
    link = forms.CharField(
        label=_("Paste the whole link that you were sent"), widget=forms.TextInput({"autocomplete": "off"})
    )


class MailForm(forms.Form):
    seen_address = forms.CharField(required=False, widget=forms.HiddenInput)
    address = forms.EmailField(
        label=_("Your mail address"),
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
        error_messages={"invalid": _("This is not a mail address. It should look like name@example.org.")},
    )
