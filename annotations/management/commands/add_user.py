from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import transaction

from annotations.actions.accounts.accounts import (
    account_for_update,
    create_account,
    make_superuser,
    take_over,
)
from annotations.actions.accounts.links import password_path, renew_password_link
from annotations.actions.accounts.members import Namesake, add_member, invite_member, set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.management import base
from annotations.management.address import link_to
from annotations.models import Corpus, Role
from annotations.permissions import Actor, actor_in, outsider_with_password
from annotations.queries.accounts.accounts import find_account, origin_of


class Command(base.Command):
    help = "Add an account, or give one more roles. Prints a one-time link that sets its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--corpus")
        parser.add_argument("--role", nargs="+", action="extend", default=[], choices=Role.values)
        parser.add_argument("--superuser", action="store_true", help="hold every role in every corpus")
        parser.add_argument("--token", action="store_true", help="print a new API token, and nothing else")
        parser.add_argument("--only", default="", metavar="CORPUS", help="the token opens no other corpus")
        parser.add_argument("--read-only", action="store_true", help="the token changes nothing")
        parser.add_argument("--days", type=int, help="until the token expires; default: it does not")
        parser.add_argument(
            "--existing",
            action="store_true",
            help="take over an account that a corpus's admin made: ends its password, sessions and tokens",
        )
        parser.add_argument(
            "--signed-on", action="store_true", help="the account that single sign-on gave this name"
        )
        parser.add_argument(
            "--same-person",
            action="store_true",
            help="the corpus's imported coder of this name is this person",
        )

    @transaction.atomic
    def handle(self, *args: Any, name: str, corpus: str | None, role: list[str], **options: Any) -> None:
        if bool(corpus) != bool(role):
            raise CommandError("--corpus and --role go together.")
        limits = {"corpus": options["only"], "read_only": options["read_only"], "days": options["days"]}
        if (any(limits.values()) or options["days"] == 0) and not options["token"]:
            raise CommandError("--only, --read-only and --days limit a token. Add --token.")
        actor = actor_in(corpus, None) if corpus else None
        if person := find_account(name):
            self._prepare(account_for_update(person), actor.corpus if actor else None, options)
        elif options["existing"] or options["signed_on"]:
            raise CommandError(f"There is no account called {name}.")
        if actor:
            self._give_roles(actor, name, person, set(role), options["same_person"])
        person = find_account(name) or create_account(name)
        if options["superuser"] and not person.is_superuser:
            make_superuser(person)
        if options["token"]:
            self.stdout.write(issue_token(person, name="command line", **limits))
        elif not origin_of(person).issuer:
            renew_password_link(person)
            self.note(f"{person.username} can set up their sign-in with this one-time link:")
            self.stdout.write(link_to(password_path(person)))

    def _prepare(self, person: User, corpus: Corpus | None, options: dict[str, Any]) -> None:
        """An account's reach grows only once no outsider can use it."""
        if not person.is_active:
            raise CommandError(f"The account {person.username} cannot sign in.")
        account = origin_of(person)
        origin = f"The account {person.username} exists already, made by {account.made_by or 'the operator'}"
        if account.issuer:
            origin = f"The account {person.username} uses single sign-on as {account.known_as}"
            if not (options["signed_on"] or options["existing"]):
                raise CommandError(f"{origin}. If you mean that person, add --signed-on.")
        promoted = options["superuser"] and not person.is_superuser
        joins = corpus and not corpus.memberships.filter(user=person, active=True).exists()
        if options["existing"]:
            take_over(person)
        elif (promoted or joins) and (
            outsider := outsider_with_password(person, None if promoted else corpus)
        ):
            raise CommandError(
                f"{origin}, and {outsider} may know its password. Choose another name for a new person. "
                "If you mean this account, add --existing, which ends its password, sessions and API tokens."
            )
        if not options["token"]:
            self.note(f"{origin}.")

    def _give_roles(
        self, actor: Actor, name: str, person: User | None, roles: set[str], same_person: bool
    ) -> None:
        member = actor.corpus.memberships.filter(user=person, active=True).first()
        try:
            if member is None:
                (add_member if person else invite_member)(
                    actor, name=name, roles=roles, same_person=same_person
                )
            elif not roles <= set(member.roles):
                set_member(actor, name=name, roles=roles | set(member.roles))
        except Namesake as namesake:
            raise CommandError(f"{namesake} To say so, add --same-person.") from None
