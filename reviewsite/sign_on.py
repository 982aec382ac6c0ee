"""Lets sessions begin at the identity provider, also where passwords are off."""

from typing import Any

from django.contrib.auth.backends import ModelBackend


class Backend(ModelBackend):
    def authenticate(self, *args: Any, **credentials: Any) -> None:
        """It takes no password."""
