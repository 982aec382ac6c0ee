"""Generated files and homes, kept between runs. Measurements work on copies."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from benchmarks.cast import ADMIN
from benchmarks.processes import ROOT, Home

FILE_MAKERS = ("benchmarks/cast.py", "benchmarks/text.py", "benchmarks/corpus.py")
HOME_MAKERS = (*FILE_MAKERS, "benchmarks/inside/history.py", "annotations/migrations/0*.py")
SHAPE_MAKERS = (*HOME_MAKERS, "benchmarks/shapes.py", "benchmarks/inside/shape.py")


class Homes:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def _kept(self, name: str, makers: tuple[str, ...], fill: Callable[[Home], object]) -> Path:
        """The folder is named after the code that fills it, so a change there makes a new one."""
        sources = [path.read_bytes() for pattern in makers for path in sorted(ROOT.glob(pattern))]
        folder = self.folder / f"{name}-{sha256(b''.join(sources)).hexdigest()[:8]}"
        if not folder.exists():
            print(f"Generating {folder}", file=sys.stderr, flush=True)
            with self.empty() as home:
                fill(home)
                home.path.rename(folder)
        return folder

    def files(self, size: int, first_number: int = 1) -> Path:
        name = f"files-{first_number}-{first_number + size - 1}"
        # In its own process, since a command's peak memory starts from its parent's.
        return self._kept(
            name, FILE_MAKERS, lambda home: home.script("corpus", home.path, size, first_number)
        )

    def with_history(self, size: int) -> Path:
        def fill(home: Home) -> None:
            home.import_corpus(self.files(size))
            home.import_scores(self.files(size))
            # Without a superuser, the server would take this for a first start.
            home.command("add_user", f"site-{ADMIN}", "--superuser")
            home.script("inside.history")
            home.script("inside.search_index")

        return self._kept(f"home-{size}", HOME_MAKERS, fill)

    def of_shape(self, shape: str, size: int) -> Path:
        def fill(home: Home) -> None:
            home.command("add_user", f"site-{ADMIN}", "--superuser")
            home.script("inside.shape", shape, size)
            home.script("inside.search_index")

        return self._kept(f"{shape}-{size}", SHAPE_MAKERS, fill)

    @contextmanager
    def empty(self) -> Iterator[Home]:
        with tempfile.TemporaryDirectory(dir=self.folder, prefix="scratch-") as folder:
            yield Home(Path(folder))

    @contextmanager
    def copy(self, size: int, shape: str = "") -> Iterator[Home]:
        kept = self.of_shape(shape, size) if shape else self.with_history(size)
        with self.empty() as home:
            shutil.copytree(kept, home.path, dirs_exist_ok=True)
            os.sync()  # or the first durable write would wait for the whole copy
            yield home
