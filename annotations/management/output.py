"""Writing a file so that a failure leaves the earlier one of that name whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

OWN_FILES = ("prigovor.sqlite3", "secret-key")


@contextmanager
def replacing(target: Path, *, mode: int = 0o666) -> Iterator[Path]:
    """An empty file to fill. It takes the target's place once it is whole and on the disk."""
    target = target.resolve()
    if target.parent == settings.HOME and target.name.startswith(OWN_FILES):
        raise CommandError(f"{target.name} is one of Prigovor's own files. Choose another name.")
    if not target.parent.is_dir():
        raise CommandError(f"There is no folder {target.parent}.")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise CommandError(f"{target} is not a file that you may replace. Choose another name.")
    partial = target.with_name(f"prigovor-{secrets.token_hex(4)}.partial")
    partial.touch(mode=mode, exist_ok=False)
    try:
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_file(target: Path, chunks: Iterable[bytes]) -> None:
    if target.is_fifo() or target.is_char_device():  # these hold nothing earlier, and must stay what they are
        with target.open("wb") as stream:
            stream.writelines(chunks)
        return
    with replacing(target) as partial, partial.open("wb") as file:
        if target.exists():
            shutil.copymode(target, partial)
        file.writelines(chunks)
