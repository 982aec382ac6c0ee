from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from annotations.actions.corpora.deletion import delete_corpus, loss_of
from annotations.management import base
from annotations.permissions import actor_in


class Command(base.Command):
    help = "Delete a corpus and its audit trail for good. Without --confirm, only say what would go."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--confirm", metavar="CORPUS", help="the corpus's name, once more")

    def handle(self, *args: Any, corpus: str, confirm: str | None, **options: Any) -> None:
        actor = actor_in(corpus, None)
        loss = loss_of(actor)
        self.stdout.write(
            f"Sentences: {loss.sentences}. Objections: {loss.objections}. Entries: {loss.entries}."
        )
        if loss.files:
            self.stdout.write(f"These files in the home go with it: {', '.join(loss.files)}.")
        if confirm != corpus:
            raise CommandError(
                f"Nothing was deleted. To keep a copy, run: export_corpus {corpus} -o FILE\n"
                f"To delete it, add --confirm {corpus}"
            )
        delete_corpus(actor, confirm=confirm)
        self.stdout.write("Deleted. Exports, and backups that you made, still hold all of it.")
