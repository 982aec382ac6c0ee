"""Nothing is published from the browser that its author has not seen previewed."""

from hashlib import sha256

from django import forms
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from annotations.trail import canonical


class PublishForm(forms.Form):
    text = forms.CharField(
        label=_("Reason for this version"), widget=forms.Textarea({"rows": 2}), max_length=10_000
    )


def publish_form(sent: QueryDict) -> PublishForm:
    """A reason is missed only when it is time to publish."""
    return PublishForm(sent) if sent.get("step") == "publish" else PublishForm(initial=sent.dict())


def fingerprint(*content: object) -> str:
    """Goes in the form as `previewed`."""
    return sha256(canonical(content)).hexdigest()


def confirms(request: HttpRequest, previewed: str) -> bool:
    return request.POST.get("step") == "publish" and request.POST.get("previewed") == previewed
