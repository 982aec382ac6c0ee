from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.corpora.hand_over import corpus_file

CHUNK_BYTES = 1 << 20


class Command(base.Command):
    help = "Write a corpus, with its whole trail, to one file that import_corpus loads elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", required=True)

    def handle(self, *args: Any, output: Path, **options: Any) -> None:
        with snapshot():
            corpus = actor_in(options["corpus"], None).corpus
            file = corpus_file(corpus)
        with file:
            self.write_chunks(iter(lambda: file.read(CHUNK_BYTES), b""), output)
        self.note(f"Exported {corpus.slug}: {corpus.head} entries, ending in {corpus.head_hash}.")
