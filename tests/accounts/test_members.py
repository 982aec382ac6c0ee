import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotations.actions.accounts.accounts import first_admin_path
from annotations.actions.accounts.members import set_member
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.parlasent import RULE_FILE
from annotations.codebook.drafts import read_rule_file
from annotations.models import Mailbox, Token
from tests.desk import dataset, record
from tests.pages import unformatted

PASSWORD = "a throwaway passphrase"


def post(desk, **form):
    return desk.client("admin").post(desk.url("members"), form)


def set_password(link):
    client = Client()
    opened = client.get(link, follow=True)
    client.post(opened.request["PATH_INFO"], {"new_password1": PASSWORD, "new_password2": PASSWORD})
    return client


def test_an_invitation_link_works_once(desk):
    link = post(desk, step="invite", name="newcomer", roles=["reviewer"]).context["link"]
    assert set_password(link).get(desk.url("sentences")).status_code == 200
    assert "no longer works" in Client().get(link).text


def test_a_password_link_expires(desk, settings):
    link = post(desk, step="link", name="reviewer").context["link"]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert "no longer works" in Client().get(link).text


@pytest.mark.parametrize("elsewhere", ["a corpus that it founded", "superuser"])
def test_an_admin_gets_no_link_to_an_account_that_reaches_further(desk, elsewhere):
    if elsewhere == "superuser":
        User.objects.filter(username="reviewer").update(is_superuser=True)
    else:
        set_member(desk.actor(), name="reviewer", roles=["admin"])
        new_corpus = NewCorpus(read_rule_file(RULE_FILE))
        import_batch(User.objects.get(username="reviewer"), "own", dataset([record("x")]), new_corpus)
    assert post(desk, step="link", name="reviewer").status_code == 403
    post(desk, step="deactivate", name="reviewer", roles=["reviewer"])
    assert post(desk, step="add", name="reviewer", roles=["coder"]).status_code == 302
    assert post(desk, step="link", name="reviewer").status_code == 403


def test_inviting_a_member_s_name_leaves_their_roles_and_keeps_the_form(desk):
    refused = post(desk, step="invite", name="Coder", roles=["auditor"])
    assert "already an account called coder" in refused.text
    assert 'value="Coder"' in refused.text and 'value="auditor" checked><strong>' in unformatted(refused.text)
    assert desk.actor("coder").roles == {"coder"}


def test_an_invitation_sent_twice_still_gives_a_link(desk):
    for _click in range(2):
        assert post(desk, step="invite", name="newcomer", roles=["coder"], request_key="k").context["link"]


def test_a_deactivated_member_is_shut_out_and_their_work_stays(desk):
    desk.decide(desk.object("fn", "Positive"))
    client = desk.client("reviewer")
    post(desk, step="deactivate", name="reviewer", roles=["reviewer"])
    assert client.get(desk.url("overview")).status_code == 404
    assert desk.cells() == (2, 2, 0, 2)


def test_an_admin_cannot_lock_themselves_out(desk):
    assert post(desk, step="save", name="admin", roles=["coder"]).status_code == 422


def test_a_name_in_another_letter_case_is_the_same_account(desk):
    post(desk, step="save", name="Reviewer", roles=["auditor"])
    assert User.objects.filter(username__iexact="reviewer").count() == 1


def test_the_first_admin_link_works_once_and_cannot_be_guessed(db, client):
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/first-admin/admin.guess.guess/", form).status_code == 404
    assert client.post(first_admin_path(), form).status_code == 302
    assert Client().post(first_admin_path(), {**form, "username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


@pytest.mark.parametrize("meanwhile", [{"step": "deactivate"}, {"step": "save"}])
def test_a_save_from_a_stale_page_changes_nothing(desk, meanwhile):
    seen = desk.corpus.head
    post(desk, name="reviewer", roles=["auditor"], **meanwhile)
    refused = post(desk, step="save", name="reviewer", roles=["reviewer"], seen_entry=seen)
    assert refused.status_code == 409 and [entry.number for entry in refused.context["refusal"].changes] == [
        seen + 1
    ]
    assert desk.corpus.head == seen + 1
    assert post(desk, step="save", name="coder", roles=["auditor"], seen_entry=seen).status_code == 302


@pytest.mark.parametrize("name", ["reviewer", "outsider", "nobody"])
def test_save_brings_nobody_in(desk, name):
    User.objects.create_user("outsider")
    post(desk, step="deactivate", name="reviewer", roles=["reviewer"])
    assert post(desk, step="save", name=name, roles=["admin"]).status_code == 404
    assert not User.objects.filter(username="nobody").exists()


@pytest.mark.parametrize(
    ("page", "first", "stale"),
    [
        ("coding_setup", {"coders": 3}, {"coders": 2}),
        ("coding_setup", {"referenced": "on"}, {"referenced": "off"}),
    ],
)
def test_a_setting_from_a_stale_page_is_refused(desk, page, first, stale):
    client, seen = desk.client("admin"), desk.corpus.head
    client.post(desk.url(page), first)
    assert client.post(desk.url(page), stale | {"seen_entry": seen}).status_code == 409


def test_a_mail_address_from_a_stale_page_is_refused_and_kept(desk):
    client = desk.client("reviewer")
    client.post("/account/mail/", {"address": "new@example.org", "seen_address": ""})
    refused = client.post("/account/mail/", {"address": "old@example.org", "seen_address": ""})
    assert refused.status_code == 409 and 'value="old@example.org"' in refused.text
    assert Mailbox.objects.get().address == "new@example.org"


def test_a_token_asked_for_twice_is_one_token_and_stays_revoked(desk):
    client, form = desk.client("reviewer"), {"name": "script", "request_key": "k"}
    assert len({client.post("/account/tokens/", form).context["secret"] for _click in range(2)}) == 1
    client.post("/account/tokens/", {"revoke": Token.objects.get().pk})
    assert client.post("/account/tokens/", form).status_code == 409
    assert not Token.objects.filter(revoked=False).exists()


def test_adding_a_role_says_that_the_invitation_has_ended(desk):
    client, url = desk.client("admin"), desk.url("members")
    client.post(url, {"step": "invite", "name": "ivan", "roles": ["coder"]})
    page = client.post(url, {"step": "save", "name": "ivan", "roles": ["coder", "reviewer"]}, follow=True)
    assert "Send them a new one" in page.text
