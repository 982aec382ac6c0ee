"""Reading a file in a process whose memory and time are bounded.

A tiny packed file can ask for any amount of memory, and a damaged one can crash a library's native code.
The process writes its rows as JSON lines, then a summary, and last the summary's position.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from annotations import limits
from annotations.formats.tables.text import check_storable
from annotations.problems import BadFile, Problem

SECONDS_BETWEEN_CHECKS = 0.01
POSITION_DIGITS = 20

Rows = Iterator[tuple[int, list[str]]]


class Crashed(Exception):
    """Native code ended the process."""


@contextmanager
def read_apart(
    module: str, path: Path, name: str, *, own_bytes: int = 0, **options: str | None
) -> Iterator[tuple[dict[str, Any], Rows]]:
    """The summary and rows of a module that calls `answer`. `own_bytes` are what its libraries take."""
    request = json.dumps({"path": str(path.resolve()), "name": name, **options})
    with TemporaryFile() as output:  # it has no name, so no text is left behind if we are killed
        _watch([sys.executable, "-m", f"{__package__}.{module}", request], output, path, name, own_bytes)
        output.seek(-POSITION_DIGITS, 2)
        output.seek(int(output.read()))
        summary = json.loads(output.readline())
        if "problems" in summary:
            raise BadFile(Problem(**problem) for problem in summary["problems"])
        output.seek(0)
        yield summary, enumerate(map(json.loads, takewhile(lambda line: line.startswith(b"["), output)), 1)


def _watch(command: list[str], output: IO[bytes], path: Path, name: str, own_bytes: int) -> None:
    """From outside, since neither Windows nor macOS has a memory limit that Python can set."""
    import psutil

    deadline = time.monotonic() + limits.MOST_READING_SECONDS
    with psutil.Popen(
        command, cwd=Path(__file__).parents[3], stdout=output, stderr=subprocess.DEVNULL
    ) as reader:
        processes = [reader]
        try:
            while reader.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    if psutil.WINDOWS:  # where a virtual environment's Python only starts the real one
                        processes = [*reader.children(), reader]
                    held = sum(each.memory_info().rss for each in processes)
                    limits.check_unpacked_bytes(held - own_bytes, path, name)
                if time.monotonic() > deadline:
                    raise limits.past_limit(limits.TOO_SLOW, limits.MOST_READING_SECONDS, name)
                time.sleep(SECONDS_BETWEEN_CHECKS)
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    if reader.returncode == 1:
        raise RuntimeError(f"The file's reader failed. To see why, run: {command}")
    if reader.returncode:
        raise Crashed


def check_shape(height: int, width: int, name: str) -> None:
    if height > limits.MOST_ROWS:
        raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
    if width > limits.MOST_COLUMNS:
        raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name)


def write_rows(rows: Iterable[Sequence[str]], path: Path, name: str) -> None:
    written, encode = 0, json.JSONEncoder(ensure_ascii=False).encode
    for line, cells in enumerate(rows, 1):
        check_shape(line, len(cells), name)
        check_storable("".join(cells), name, line)
        written += sys.stdout.buffer.write(encode(cells).encode() + b"\n")
        if written > limits.FREE_UNPACKED_BYTES:
            limits.check_unpacked_bytes(written, path, name)


def answer(read: Callable[..., dict[str, Any]]) -> None:
    """The process's main. `read` calls `write_rows`, and returns the summary."""
    request, output = json.loads(sys.argv[1]), sys.stdout.buffer
    try:
        summary = read(Path(request.pop("path")), **request)
    except BadFile as error:
        summary = {"problems": [asdict(problem) for problem in error.problems]}
    output.write(f"{json.dumps(summary)}\n{output.tell():0{POSITION_DIGITS}}".encode())
