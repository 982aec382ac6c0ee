from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.management import CommandError


class Command(createsuperuser.Command):
    help = "Switched off, because it would let two accounts share a name in different letter case."

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError("Use: prigovor add_user NAME --superuser")
