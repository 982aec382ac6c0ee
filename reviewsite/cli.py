"""The `prigovor` command."""

import gc
import os


def main() -> None:
    # Start-up and imports make many lasting objects. By default, they would be searched for cycles every 700.
    gc.set_threshold(50_000)
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewsite.settings"
    execute_from_command_line()
