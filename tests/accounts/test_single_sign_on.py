import re
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.test import Client

from annotations.actions.accounts.accounts import first_admin_path
from annotations.actions.accounts.links import issue_password_link, password_path
from annotations.actions.accounts.members import add_member, set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.models import Account, Corpus, Token
from annotations.refusals import NotAllowed
from tests.desk import command
from tests.installation import free_port
from tests.pages import words
from tests.provider import Provider

PASSWORD, MOVE = "a throwaway passphrase", "/account/single-sign-on/"


@pytest.fixture(scope="module")
def running():
    yield (provider := Provider())
    provider.stop()


@pytest.fixture
def provider(running, settings, monkeypatch, db):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # for the mock, which has no certificate
    for name, value in running.options.items():
        setattr(settings, f"OIDC_{name}", value)
    settings.AUTHENTICATION_BACKENDS = [*settings.AUTHENTICATION_BACKENDS, settings.SIGN_ON_BACKEND]
    return running


@pytest.fixture
def no_passwords(provider, settings):
    settings.PASSWORDS = False
    settings.AUTHENTICATION_BACKENDS = [
        each for each in settings.AUTHENTICATION_BACKENDS if each != settings.PASSWORD_BACKEND
    ]


def leave(client, page="/sign-in/", **form):
    """The provider's address that the page sends the browser to."""
    page = client.get(page, follow=True).request["PATH_INFO"]
    return client.post(page, {"provider": ""} | form)["Refresh"].removeprefix("0; url=")


def way_back(address, **answer):
    return requests.post(address, answer, allow_redirects=False, timeout=60).headers["Location"]


def sign_on(subject, page="/sign-in/", client=None, **form):
    client = client or Client()
    return client.get(way_back(leave(client, page, **form), sub=subject), follow=True)


def who(response):
    return get_user(response.client).username


def with_password(name):
    person = User.objects.get(username=name)
    person.set_password(PASSWORD)
    person.save()
    (client := Client()).post("/sign-in/", {"username": name, "password": PASSWORD})
    return client


def link_for(desk, name):
    entry = issue_password_link(desk.actor("admin"), name=name)
    return password_path(User.objects.get(username=name), entry)


def test_a_newcomer_has_no_role_until_an_admin_adds_the_account(provider, desk):
    provider.knows("s1", preferred_username="ana", name="Ana Horvat", email="ana@example.org")
    first = sign_on("s1", next=desk.url("sentences"))
    assert "Ask an admin to add you. Your user name is ana" in words(first)
    assert first.client.get(desk.url("overview")).status_code == 404
    assert first.client.session.get_expiry_age() <= 12 * 3600

    admin, form = desk.client("admin"), {"name": "ana", "roles": "reviewer"}
    assert "on as Ana Horvat, ana@example.org" in words(
        admin.post(desk.url("members"), form | {"step": "find"})
    )
    admin.post(desk.url("members"), form | {"step": "add"})
    provider.knows("s1", preferred_username="renamed", email="admin@example.org", email_verified=False)
    again = sign_on("s1", next=desk.url("sentences"))
    assert (who(again), again.status_code, again.request["PATH_INFO"]) == ("ana", 200, desk.url("sentences"))
    assert Account.objects.get(user__username="ana").known_as == "renamed"
    assert sign_on("s1", next="https://elsewhere.example/").redirect_chain[0] == ("/", 302)


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"preferred_username": "ADMIN"}, "ADMIN-2"),
        ({"email": "reviewer@example.org"}, "reviewer-2"),
        ({"preferred_username": "a"}, "a-2"),  # an imported coder
        ({"preferred_username": "Vesna"}, "Vesna-2"),
        ({"name": "Đuro <b>Šimić\0"}, "Đuro.b.Šimić"),
        ({"name": "command line"}, "command.line"),
        ({"name": "***"}, "user"),
    ],
)
def test_a_name_never_makes_a_newcomer_someone_else(provider, desk, claims, name):
    Corpus.objects.update(received_names={"vesna": {"ids": [], "account": None}})
    provider.knows("s2", **claims)
    assert who(sign_on("s2")) == name
    assert not User.objects.get(username=name).memberships.exists()


def test_only_issuer_and_subject_together_find_an_account(provider):
    for subject in ("one", "two"):
        provider.knows(subject, email="ivo@example.org")
    assert [who(sign_on(subject)) for subject in ("one", "two", "one")] == ["ivo", "ivo-2", "ivo"]
    Account.objects.update(issuer="https://another.example.org")
    assert who(sign_on("one")) == "ivo-3"


def test_deactivated_people_stay_out(provider, desk):
    client = sign_on("eva").client
    add_member(desk.actor("admin"), name="eva", roles=["reviewer"])
    set_member(desk.actor("admin"), name="eva", roles=["reviewer"], active=False)
    assert sign_on("eva").client.get(desk.url("overview")).status_code == 404
    User.objects.filter(username="eva").update(is_active=False)
    refused = sign_on("eva")
    assert (refused.status_code, who(refused), get_user(client).username) == (403, "", "")


def test_nobody_can_give_such_an_account_a_password(provider, desk):
    client = sign_on("eva").client
    add_member(desk.actor("admin"), name="eva", roles=["reviewer"])
    for issuer in ("admin", None):
        with pytest.raises(NotAllowed, match="single sign-on"):
            issue_password_link(desk.actor(issuer), name="eva")
    row = re.search(r"(?s)\beva\b.*?</tr>", desk.client("admin").get(desk.url("members")).text)[0]
    assert "Deactivate" in row and "Password link" not in row and "invited" not in row
    assert client.get("/account/password/").status_code == 403
    assert "Change password" not in client.get(desk.url("overview")).text


def test_an_answer_counts_once_in_the_browser_that_asked(provider):
    client = Client()
    first_tab, _second_tab = leave(client), leave(client)
    assert parse_qs(urlsplit(first_tab).query)["code_challenge_method"] == ["S256"]
    back = way_back(first_tab, sub="eva")
    assert [each.get(back).status_code for each in (Client(), client, client)] == [409, 302, 409]
    for_another_attempt = client.get(way_back(leave(client).replace("nonce=", "nonce=x"), sub="bo"))
    assert (for_another_attempt.status_code, who(for_another_attempt)) == (502, "eva")


def test_a_provider_that_says_no_or_is_down_gives_a_clear_page(provider, settings, caplog):
    client = Client()
    denied = client.get(way_back(leave(client), action="deny"))
    assert (denied.status_code, "did not let you in" in denied.text) == (403, True)
    back = way_back(leave(client), sub="eva")
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    for down in (client.get(back), client.post("/sign-in/", {"provider": ""})):
        assert (down.status_code, "out of reach" in down.text) == (502, True)
    assert "ConnectionError" in caplog.text and not User.objects.exists()


def test_an_owner_moves_their_account_also_after_trying_the_button_first(provider, desk):
    stray = sign_on("r")
    client, elsewhere = with_password("reviewer"), Client()
    elsewhere.force_login(person := User.objects.get(username="reviewer"))
    issue_token(person, name="old")
    link = link_for(desk, "reviewer")
    assert "not this account’s password" in client.post(MOVE, {"password": "wrong"}).text
    assert "prompt=login" in leave(client, MOVE, password=PASSWORD)

    assert who(sign_on("r", MOVE, client, password=PASSWORD)) == who(sign_on("r")) == "reviewer"
    assert who(Client().post("/sign-in/", {"username": "reviewer", "password": PASSWORD})) == ""
    assert [get_user(each).username for each in (client, elsewhere, stray.client)] == ["reviewer", "", ""]
    assert not Token.objects.filter(revoked=False).exists()
    assert "no longer works" in Client().get(link, follow=True).text


def test_a_sign_on_that_has_roles_cannot_take_a_second_account(provider, desk):
    sign_on("boss", MOVE, with_password("admin"), password=PASSWORD)
    link = link_for(desk, "coder")
    moved = sign_on("boss", MOVE, with_password("reviewer"), password=PASSWORD)
    assert (moved.status_code, sign_on("boss", link).status_code) == (409, 409)
    assert User.objects.get(username="reviewer").check_password(PASSWORD)
    assert (who(sign_on("boss")), who(sign_on("c", link))) == ("admin", "coder")


def test_without_passwords_a_link_ties_its_account_to_a_sign_on_once(desk, no_passwords):
    assert who(with_password("admin").get("/sign-in/")) == ""
    assert get_user(desk.client("admin")).is_anonymous
    admin = sign_on("boss", urlsplit(command("add_user", "admin").strip()).path).client
    invited = admin.post(desk.url("members"), {"step": "invite", "name": "nova", "roles": "coder"})
    assert "ties the account to their single sign-on" in words(invited)
    link, late = urlsplit(invited.context["link"]).path, Client()
    for page in ("/sign-in/", link, first_admin_path()):
        assert 'type="password"' not in Client().get(page, follow=True).text
    overtaken = leave(late, link, new_password1=PASSWORD, new_password2=PASSWORD)
    nova = sign_on("n", link)
    assert who(nova) == who(sign_on("n")) == "nova"
    assert late.get(way_back(overtaken, sub="other")).status_code == 404
    assert not User.objects.get(username="nova").has_usable_password()
    assert 'name="address"' in nova.client.get("/account/mail/").text


def test_the_first_admin_link_works_once_without_passwords(no_passwords):
    overtaken = leave(late := Client(), first_admin_path())
    sign_on("first", first_admin_path())
    assert late.get(way_back(overtaken, sub="second")).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_the_operator_promotes_a_sign_on_only_knowingly_and_can_tie_its_account_to_another(no_passwords):
    provider_gave = sign_on("eva")
    with pytest.raises(CommandError, match="single sign-on as eva"):
        command("add_user", "eva", "--superuser")
    assert "/password/" not in command("add_user", "eva", "--superuser", "--signed-on")
    assert get_user(provider_gave.client).is_superuser
    link = urlsplit(command("add_user", "eva", "--existing").split()[-1]).path
    assert (who(provider_gave), who(sign_on("new", link)), who(sign_on("eva"))) == ("", "eva", "eva-2")
