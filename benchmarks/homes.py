"""Generated files and homes, kept between runs. Measurements work on copies."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from benchmarks.cast import ADMIN, CORPUS, MODEL
from benchmarks.processes import ROOT, Home

FILE_MAKERS = ("benchmarks/cast.py", "benchmarks/text.py", "benchmarks/corpus.py")
HOME_MAKERS = (*FILE_MAKERS, "benchmarks/inside/history.py", "annotations/migrations/0*.py")


@contextmanager
def _kept(folder: Path, makers: tuple[str, ...]) -> Iterator[bool]:
    """Whether the block has to fill the folder, because the code that filled it has changed since."""
    sources = [path.read_bytes() for pattern in makers for path in sorted(ROOT.glob(pattern))]
    mark, digest = folder / "made-by", sha256(b"".join(sources)).hexdigest()
    stale = not mark.exists() or mark.read_text() != digest
    if stale:
        print(f"Generating {folder}", file=sys.stderr, flush=True)
        shutil.rmtree(folder, ignore_errors=True)
    yield stale
    mark.write_text(digest)


class Homes:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def files(self, size: int, first_number: int = 1) -> Path:
        folder = self.folder / f"files-{first_number}-{first_number + size - 1}"
        with _kept(folder, FILE_MAKERS) as stale:
            if stale:
                # In its own process, since a command's peak memory starts from its parent's.
                Home(folder).script("corpus", folder, size, first_number)
        return folder

    def with_history(self, size: int) -> Path:
        home = Home(self.folder / f"home-{size}")
        with _kept(home.path, HOME_MAKERS) as stale:
            if stale:
                files = self.files(size)
                home.import_corpus(files)
                home.command("import_predictions", files / "scores.csv", "--corpus", CORPUS, "--model", MODEL)
                # Without a superuser, the server would take this for a first start.
                home.command("add_user", f"site-{ADMIN}", "--superuser")
                home.script("inside.history")
        return home.path

    @contextmanager
    def empty(self) -> Iterator[Home]:
        with tempfile.TemporaryDirectory(dir=self.folder, prefix="scratch-") as folder:
            yield Home(Path(folder))

    @contextmanager
    def copy(self, size: int) -> Iterator[Home]:
        with self.empty() as home:
            shutil.copytree(self.with_history(size), home.path, dirs_exist_ok=True)
            os.sync()  # or the first durable write would wait for the whole copy
            yield home
