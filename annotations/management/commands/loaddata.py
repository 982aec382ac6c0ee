from typing import Any

from django.core.management import CommandError
from django.core.management.commands import loaddata


class Command(loaddata.Command):
    help = "Switched off, because it would write past the audit trail."

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError(
            "loaddata would write past the audit trail. Use import_labels, or restore a backup."
        )
