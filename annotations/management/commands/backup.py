from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.management import base
from annotations.management.backups import back_up


class Command(base.Command):
    help = "Copy the whole database to a file. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Backed up to {file}")
