"""Nothing is published from the browser that its author has not seen previewed."""

from hashlib import sha256

from django.http import HttpRequest

from annotations.trail import canonical


def fingerprint(*content: object) -> str:
    """Goes in the form as `previewed`."""
    return sha256(canonical(content)).hexdigest()


def confirms(request: HttpRequest, previewed: str) -> bool:
    return request.POST.get("step") == "publish" and request.POST.get("previewed") == previewed
