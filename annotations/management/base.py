"""What Prigovor's commands share: the schema is ready, and a refusal is one message."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from annotations.formats.sources.columns import comma_list as comma_list
from annotations.management.output import write_file
from annotations.management.schema import prepare_schema
from annotations.problems import BadFile
from annotations.refusals import Refusal


def add_corpus(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", help="the corpus's name, such as parlasent-hr")


def add_split(parser: ArgumentParser) -> None:
    parser.add_argument("--split", help="train, validation, test or all; default: validation if there is one")


def add_as_of(parser: ArgumentParser) -> None:
    parser.add_argument("--as-of", help="an entry's number, or an ISO date or time")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    _last_progress = ""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            prepare_schema()
            return super().execute(*args, **options)
        except (Refusal, BadFile) as refusal:
            raise CommandError(str(refusal)) from None
        except BrokenPipeError:
            raise SystemExit(1) from None
        except (OSError, DatabaseError) as error:
            raise CommandError(str(error)) from None

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def progress(self, message: str, done: int, total: int) -> None:
        line = f"{message}: {done * 10 // total * 10}%" if total else message
        if line != self._last_progress:
            self.note(line)
        self._last_progress = line

    def write_json(self, answer: object) -> None:
        self.stdout.write(json.dumps(answer, indent=2))

    def write_chunks(self, chunks: Iterable[bytes], output: Path | None) -> None:
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
        else:
            write_file(output, chunks)
