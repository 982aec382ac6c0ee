"""The forms of review, reconciliation, cases and notices."""

from typing import Any, Self, TypeVar

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.actions.disputes.notices import MOST_DAYS, USUAL_DAYS
from annotations.codebook.question import NAME_SEPARATOR, Label, Question
from annotations.refusals import Invalid
from annotations.web.answers import AnswerField
from annotations.web.unsent import kept_form

F = TypeVar("F", bound=forms.Form)


def _row_id() -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=1, max_value=2**62, widget=forms.HiddenInput)


def _writing(label: Any, if_missing: Any, **attrs: str) -> forms.CharField:
    # The action checks the length: a browser counts a line break as one character, and sends two.
    widget = forms.Textarea({"dir": "auto", "rows": 2, "maxlength": LONGEST_TEXT, **attrs})
    return forms.CharField(label=label, widget=widget, error_messages={"required": if_missing})


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Its values, or a refusal that brings the page back with the errors beside their fields."""
    if not form.is_valid():
        raise Invalid(gettext("Nothing was saved. Check the form and send it again."))
    return form.cleaned_data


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


def step_of(request: HttpRequest) -> dict[str, Any]:
    return cleaned(StepForm(request.POST))


class ObjectionForm(forms.Form):
    text = _writing(_("Justification"), _("An objection needs a justification."))
    if_unanswered = _("Choose the label that you propose.")

    def __init__(self, *args: Any, question: Question, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["label"] = AnswerField(question, error_messages={"required": self.if_unanswered})

    def offering_all_but(self, reference: Label | None) -> Self:
        self.fields["label"].widget.current = reference
        return self


class ReconciliationForm(ObjectionForm):
    text = _writing(_("Reason"), _("A reconciliation needs a reason."))
    if_unanswered = _("Choose the reference label.")


class DecisionForm(forms.Form):
    text = _writing(_("Reason"), _("A decision needs a reason."), **{"data-key": "r"})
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
