import pytest
import requests
from django.contrib.auth.models import User
from django.test import Client

import prigovor
from annotations.actions.accounts.tokens import issue_token
from tests.importing.uploads import jobs_run_in_this_process  # noqa: F401


class InProcess(requests.adapters.HTTPAdapter):
    """Hands the notebook client's requests to Django's test client."""

    def send(self, request, **options):
        kind = request.headers.get("Content-Type", "")
        answer = Client().generic(
            request.method, request.path_url, request.body or b"", kind, headers=request.headers
        )
        response = requests.Response()
        response.status_code, response._content, response.url = (
            answer.status_code,
            answer.getvalue(),
            request.url,
        )
        response.headers.update(answer.headers)
        return response


@pytest.fixture
def connect(monkeypatch):
    """Connects the notebook client as this account."""
    monkeypatch.setattr(prigovor.connection, "HTTPAdapter", InProcess)
    return lambda name, **limits: prigovor.connect(
        "http://127.0.0.1", issue_token(User.objects.get(username=name), name="test", **limits)
    )
