"""What the forms of every page share."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from annotations.refusals import Invalid


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Its values, or a refusal that brings the page back with the errors beside their fields."""
    if not form.is_valid():
        raise Invalid(_("Nothing was saved. Check the form and send it again."))
    return form.cleaned_data
