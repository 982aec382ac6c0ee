"""Imports a corpus of one shape, with a short past: python -m benchmarks.inside.shape SHAPE SIZE"""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command

from annotations.management.schema import prepare_schema
from benchmarks.cast import CORPUS
from benchmarks.inside.history import make_history
from benchmarks.shapes import SHAPES

REVIEWS = 2000


def fill(shape: str, size: int) -> None:
    write, own_size = SHAPES[shape]
    prepare_schema()
    with TemporaryDirectory() as folder:
        for arguments in write(Path(folder), own_size or size):
            call_command("import_labels", *map(str, arguments), "--corpus", CORPUS, stdout=io.StringIO())
    make_history(REVIEWS)


if __name__ == "__main__":
    fill(sys.argv[1], int(sys.argv[2]))
