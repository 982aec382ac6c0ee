from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction

from annotations.actions.accounts import password_path
from annotations.actions.members import account_named, set_member
from annotations.actions.tokens import issue_token
from annotations.management import base
from annotations.models import Role
from annotations.permissions import actor_in


class Command(base.Command):
    help = "Add an account, or give one more roles. Prints a one-time link that sets its password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--corpus")
        parser.add_argument("--role", nargs="+", action="extend", default=[], choices=Role.values)
        parser.add_argument("--superuser", action="store_true", help="hold every role in every corpus")
        parser.add_argument("--token", action="store_true", help="print a new API token, and nothing else")

    @transaction.atomic
    def handle(self, *args: Any, name: str, corpus: str | None, role: list[str], **options: Any) -> None:
        if bool(corpus) != bool(role):
            raise CommandError("--corpus and --role go together.")
        person = account_named(name)
        if not person.is_active:
            raise CommandError(f"The account {person.username} cannot sign in.")
        if options["superuser"]:
            person.is_superuser = True
            person.save()
        if corpus:
            actor = actor_in(corpus, None)
            member = actor.corpus.memberships.filter(user=person, active=True).first()
            held = set(member.roles if member else ())
            if not held >= set(role):
                set_member(actor, name=person.username, roles=held | set(role))
        if options["token"]:
            self.stdout.write(issue_token(person, name="command line"))
        else:
            self.note(f"{person.username} can set a password with this one-time link:")
            self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + password_path(person))
