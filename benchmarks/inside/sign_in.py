"""Prints, as JSON, a session's cookies and an API token for each account."""

import json

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client

from annotations.actions.accounts.tokens import issue_token


@transaction.atomic
def sign_everyone_in() -> dict[str, object]:
    keys: dict[str, object] = {}
    for user in User.objects.all():
        client = Client()
        client.force_login(user, settings.AUTHENTICATION_BACKENDS[-1])
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        keys[user.username] = {"cookies": cookies, "token": issue_token(user, name="benchmark")}
    return keys


if __name__ == "__main__":
    print(json.dumps(sign_everyone_in()))
