"""Two corpora, whose admins ana and bob each try to get into the other's through an account called ivan."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import IntegrityError, transaction
from django.test import Client

from annotations.actions.accounts.members import set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.models import Account, Mailbox
from annotations.refusals import Conflict
from tests.desk import Desk, command, record

FIRST, SECOND = "a throwaway passphrase", "another throwaway phrase"


class Team(Desk):
    def __init__(self, slug, admin):
        super().__init__(slug)
        self.admin = admin
        self.add([record("x", "Negative")])
        set_member(self.actor(), name=admin, roles=["admin"])

    def post(self, step, name="ivan", roles=("reviewer",), **more):
        form = {"step": step, "name": name, "roles": roles, **more}
        return self.client(self.admin).post(self.url("members"), form)

    def link(self, step, name="ivan", **more):
        return self.post(step, name, **more).context["link"]

    def lets_in(self, client):
        return client.get(self.url("sentences")).status_code == 200


@pytest.fixture
def a(db):
    return Team("a", "ana")


@pytest.fixture
def b(db):
    return Team("b", "bob")


def is_dead(link):
    return "no longer works" in Client().get(link.strip(), follow=True).text


def use(link, password=FIRST):
    client = Client()
    opened = client.get(link.strip(), follow=True)
    client.post(opened.request["PATH_INFO"], {"new_password1": password, "new_password2": password})
    return client


def join(client, link, old=FIRST, new=SECOND):
    return client.post(link, {"old_password": old, "new_password1": new, "new_password2": new})


def script_of(name):
    return Client(
        headers={"Authorization": f"Bearer {issue_token(User.objects.get(username=name), name='t')}"}
    )


def test_inviting_a_taken_name_adds_nobody(a, b):
    held = use(a.link("invite"))
    assert b.post("invite").status_code == 422
    assert a.lets_in(held) and not b.lets_in(held)


def test_finding_an_account_shows_who_made_it_and_changes_nothing(a, b):
    a.post("invite")
    head = b.corpus.head
    assert "Account made by ana" in b.post("find", "IVAN").text
    assert b.corpus.head == head


@pytest.mark.parametrize("used", [True, False])
def test_an_account_whose_link_an_outsider_had_is_not_simply_added(a, b, used):
    link = a.link("invite")
    held = used and use(link)
    assert b.post("add").status_code == 403
    b.post("offer")
    assert not b.lets_in(held or use(link))


def test_joining_shuts_out_whoever_else_had_the_account(a, b):
    anas = use(a.link("invite"))
    anas.post("/account/mail/", {"address": "ana@example.org"})
    script, ivans, kept = script_of("ivan"), a.client("ivan"), a.link("link")
    link = b.link("offer")
    assert join(ivans, link, new=FIRST).status_code == 200 and not b.lets_in(ivans)
    assert join(ivans, link).status_code == 302
    assert a.lets_in(ivans) and b.lets_in(ivans)
    assert not b.lets_in(anas) and is_dead(kept) and not Mailbox.objects.exists()
    assert script.get("/api/v1/corpora/b/sentences").status_code == 401
    assert "no longer works" in ivans.get(link).text
    assert a.faults() == b.faults() == []


def test_a_joining_link_is_for_one_account_and_dies_with_a_newer_one(a, b):
    ivans, other = use(a.link("invite")), use(a.link("invite", "other"))
    older, newer = b.link("offer"), b.link("offer")
    (
        join(other, newer),
        join(b.client("bob"), newer),
        join(ivans, older),
        join(ivans, newer, old="a wrong guess"),
    )
    assert not b.lets_in(other) and not b.lets_in(ivans)


def test_a_reset_by_the_first_corpus_works_and_does_not_open_the_second(a, b):
    ivans = use(b.link("invite"))
    join(ivans, a.link("offer"))
    assert a.post("link").status_code == 403
    reset = use(b.link("link"))
    assert b.lets_in(reset) and not a.lets_in(reset) and not b.lets_in(ivans)
    assert a.post("add").status_code == 403
    join(reset, a.link("offer"))
    assert a.lets_in(reset) and a.faults() == []


def test_adding_the_operators_account_gives_no_hold_on_it(a, b):
    link = command("add_user", "ivan", "--corpus", "b", "--role", "reviewer")
    assert a.post("add").status_code == 302
    assert is_dead(link) and a.post("link").status_code == 403
    assert b.lets_in(use(b.link("link")))


def test_an_admin_of_both_corpora_adds_and_resets_without_more_ado(a, b):
    set_member(b.actor(), name="ana", roles=["admin"])
    use(a.link("invite"))
    assert b.post("add").status_code == 302
    assert b.lets_in(use(a.link("link")))


def test_accounts_made_by_a_borrowed_account_do_not_follow_it_into_another_corpus(a, b):
    ivans = use(a.link("invite", roles=["admin"]))
    a.admin = "ivan"
    use(a.link("invite", "puppet"))
    join(ivans, b.link("offer", roles=["admin"]))
    assert b.post("add", "puppet").status_code == 403


@pytest.mark.parametrize(
    "then",
    [
        lambda a: a.post("link"),
        lambda a: (a.post("deactivate"), a.post("add")),
        lambda a: a.post("save", roles=["reviewer", "admin"]),
        lambda a: set_member(a.actor(), name="ana", roles=["auditor"]),
        lambda a: command("add_user", "ivan"),
        lambda a: command("add_user", "ivan", "--superuser", "--existing", "--token"),
    ],
    ids=["newer link", "deactivation", "more roles", "giver demoted", "operator's link", "superuser"],
)
def test_a_link_dies(a, then):
    link = a.link("invite")
    assert not is_dead(link)
    then(a)
    assert is_dead(link)


def test_a_form_sent_again_does_not_show_a_newer_link(a):
    a.post("invite", request_key="k")
    operators = command("add_user", "ivan")
    assert a.post("invite", request_key="k").status_code == 409
    assert not is_dead(operators)


def test_a_password_set_by_link_ends_sessions_and_tokens(a):
    before, script = use(a.link("invite")), script_of("ivan")
    assert script.get("/api/v1/corpora/a/sentences").status_code == 200
    assert a.lets_in(use(a.link("link"), SECOND)) and not a.lets_in(before)
    assert script.get("/api/v1/corpora/a/sentences").status_code == 401


@pytest.mark.parametrize("reach", [["--superuser"], ["--corpus", "b", "--role", "auditor"]])
def test_the_operator_has_to_mean_an_admins_account_and_then_takes_it_over(a, b, reach):
    held, script = use(a.link("invite")), script_of("ivan")
    with pytest.raises(CommandError, match=r"made by ana.*--existing"):
        command("add_user", "ivan", *reach)
    assert not b.lets_in(held)
    link = command("add_user", "ivan", *reach, "--existing")
    assert not b.lets_in(held) and script.get("/api/v1/corpora/b/sentences").status_code == 401
    assert b.lets_in(use(link, SECOND))


def test_the_upgrade_reads_from_the_trail_who_had_an_accounts_link(a, b):
    use(a.link("invite"))
    Account.objects.all().delete()
    import_module("annotations.migrations.0002_accounts").read_origins_from_the_trails(apps, None)
    assert dict(Account.objects.values_list("user__username", "made_by")) == {
        "ana": "",
        "bob": "",
        "ivan": "ana",
    }
    assert b.post("add").status_code == 403 and b.post("add", "ana").status_code == 302


@pytest.mark.parametrize("variant", ["željko", "ŽELJKO", "Z\u030celjko", "Žｅljko"])
def test_no_two_accounts_share_a_name(a, variant):
    a.post("invite", "Željko")
    assert a.post("invite", variant).status_code == 422
    command("add_user", variant)
    with pytest.raises(CommandError):
        command("createsuperuser", "--username", variant, "--email", "z@example.org", "--noinput")
    assert User.objects.count() == 2


def test_the_database_refuses_to_rename_an_account(a):
    with pytest.raises(IntegrityError, match="cannot be renamed"), transaction.atomic():
        User.objects.filter(username="ana").update(username="ana2")


def test_an_imported_coders_name_is_given_only_to_the_same_person(a):
    assert "imported labels from a coder called a" in a.post("invite", "A", ["coder"]).text
    with pytest.raises(CommandError, match="--same-person"):
        command("add_user", "a", "--corpus", "a", "--role", "coder")
    assert not User.objects.filter(username__iexact="a").exists()
    assert a.post("invite", "A", ["coder"], same_person="on").context["link_for"] == "a"


def test_an_existing_account_with_an_imported_coders_name_is_asked_about_too(a):
    command("add_user", "a")
    assert a.post("add", "a").status_code == 422
    assert a.post("add", "a", same_person="on").status_code == 302


def test_a_superuser_codes_under_an_imported_coders_name_only_after_saying_so(a):
    command("add_user", "a", "--superuser")
    with pytest.raises(Conflict, match="add your account under Members"):
        a.code("x", "Positive", by="a")
    a.admin = "a"
    a.post("add", "a", ["coder"], same_person="on")
    assert a.code("x", "Positive", by="a").old_value == "Negative"
