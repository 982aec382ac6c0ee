import signal
from argparse import ArgumentParser
from typing import Any

from annotations.actions.importing.jobs import run_job
from annotations.management import base
from annotations.models import Job


class Command(base.Command):
    help = "Run an import that a page has started. The server calls this itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)

    def handle(self, *args: Any, job: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for waiting in Job.objects.filter(pk=job, status=Job.Status.RUNNING):
            run_job(waiting)
