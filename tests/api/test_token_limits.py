import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

import prigovor
from annotations.actions.accounts.tokens import issue_token
from annotations.actions.corpora.deletion import delete_corpus
from annotations.api.site import api
from annotations.models import Corpus, Token
from tests.desk import Desk, command, record


def statuses(**limits):
    """By method and path: how every route answers a superuser's token that has these limits."""
    secret = issue_token(
        User.objects.get_or_create(username="root", is_superuser=True)[0], name="t", **limits
    )
    Token.objects.exclude(expires=None).update(expires=timezone.now())
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    return {
        (method, path): client.generic(method, re.sub(r"{\w+}", "1", path.replace("{corpus}", "desk")), "{}")
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in map(str.upper, methods)
    }


def test_an_expired_token_opens_no_route(desk):
    answers = statuses(days=1).values()
    assert len(answers) > 60
    assert {(each.status_code, each.json()["message"]) for each in answers} == {
        (401, "This token has expired. Create a new one.")
    }


def test_a_token_for_reading_opens_every_get_and_nothing_else(desk):
    answers = statuses(read_only=True)
    refused = {route for route, each in answers.items() if each.status_code in (401, 403)}
    assert refused == {(method, path) for method, path in answers if method != "GET"}


def test_a_token_for_one_corpus_opens_nothing_else_but_its_line_of_the_list(desk):
    Desk("other").add([record("x")])
    opened = {route: each for route, each in statuses(corpus="other").items() if each.status_code != 403}
    assert list(opened) == [("GET", "/api/v1/corpora/")]
    assert [each["corpus"] for each in opened["GET", "/api/v1/corpora/"].json()] == ["other"]


@pytest.mark.parametrize("limits", [{"corpus": "desk"}, {"days": 1}])
def test_a_limited_token_works_but_makes_no_account_that_would_outreach_it(desk, connect, limits):
    corpus = connect("admin", **limits).corpus("desk")
    assert corpus.post("settings", neighbours=1) == {"entry": desk.corpus.head}
    with pytest.raises(prigovor.NotAllowed, match="cannot make accounts"):
        corpus.post("invitations", name="second", roles=["admin"])


def test_the_token_of_a_deleted_corpus_opens_none_that_gets_its_name_or_its_id(desk, connect):
    site, freed = connect("admin", corpus="desk"), desk.corpus.pk
    unlimited = connect("admin")
    delete_corpus(desk.actor(), confirm="desk")
    Corpus.objects.create(pk=freed, slug="desk")  # as after a restore into PostgreSQL, which resets the ids
    Desk.with_small_corpus()
    assert len(unlimited.corpus("desk").sentences())
    with pytest.raises(prigovor.Refusal, match="token"):
        site.corpus("desk")


def test_the_page_and_the_command_set_the_same_limits(desk):
    form = {"name": "nightly", "corpus": "desk", "read_only": "yes", "days": 30}
    desk.client("auditor").post("/account/tokens/", form)
    command("add_user", "auditor", "--token", "--only", "desk", "--read-only", "--days", 30)
    soon = timezone.now() + timedelta(days=29)
    lasting = Token.objects.filter(expires__range=(soon, soon + timedelta(days=1)))
    assert lasting.filter(corpus=desk.corpus, read_only=True).count() == 2


def test_a_limit_that_cannot_hold_makes_no_token(desk):
    Desk("other").add([record("x")])
    page = desk.client("auditor").post("/account/tokens/", {"name": "n", "corpus": "other", "days": 0})
    assert set(page.context["form"].errors) == {"corpus", "days"}
    for flags in (["--token", "--only", "other"], ["--token", "--days", 0], ["--read-only"], ["--days", 0]):
        with pytest.raises(CommandError):
            command("add_user", "auditor", *flags)
    assert not Token.objects.exists()


def test_the_reference_asks_once_for_the_token_of_every_route():
    assert list(api.get_openapi_schema()["components"]["securitySchemes"]) == ["Bearer"]
