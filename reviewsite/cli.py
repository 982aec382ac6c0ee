"""The `prigovor` command."""

import gc
import io
import os
import sys


def main() -> None:
    # Start-up and imports make many lasting objects. By default, they would be searched for cycles every 700.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error: a letter that the output's encoding lacks is escaped, and stops nothing.
        sys.stdout.reconfigure(errors="backslashreplace")
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewsite.settings"
    execute_from_command_line()
