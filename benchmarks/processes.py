"""Running Prigovor's commands and its server on one home, and what they cost."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.cast import ADMIN, CORPUS, MODEL
from benchmarks.client import Client
from benchmarks.figures import Figures, latencies

ROOT = Path(__file__).resolve().parent.parent
MANAGE = ROOT / "manage.py"
LONGEST_START_SECONDS = 60
# The shell's own installation stays out of it, and Python keeps its bytecode as it does by default.
NOT_INHERITED = ("PRIGOVOR_", "DATABASE_URL", "PYTHONDONTWRITEBYTECODE")

Step = Callable[[int], object]


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.environment = inherited | {"PRIGOVOR_HOME": str(path)}

    def spawn(self, *arguments: object, **streams: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)], cwd=ROOT, env=self.environment, **streams
        )

    def script(self, module: str, *arguments: object) -> bytes:
        with self.spawn("-m", f"benchmarks.{module}", *arguments, stdout=subprocess.PIPE) as process:
            output, _errors = process.communicate()
        if process.returncode:
            raise RuntimeError(f"benchmarks.{module} failed.")
        return output

    def command(self, *arguments: object) -> Figures:
        """From the start of Python to its exit."""
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = self.spawn(MANAGE, *arguments, stdout=subprocess.DEVNULL, stderr=errors)
            _pid, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if process.returncode:
                errors.seek(0)
                raise RuntimeError(f"{arguments[0]} failed: {errors.read().decode()[-2000:]}")
        return {
            "median_ms": seconds * 1000,
            "cpu_ms": (usage.ru_utime + usage.ru_stime) * 1000,
            "peak_mib": usage.ru_maxrss / 1024,
            "n": 1,
        }

    def import_labels(self, file: Path, *options: object) -> Figures:
        return self.command("import_labels", file, "--corpus", CORPUS, *options)

    def import_corpus(self, files: Path) -> Figures:
        return self.import_labels(
            files / "labels.csv", "--keep", "sitting", "--rule", ROOT / "fixtures" / "parlasent.json"
        )

    def import_scores(self, files: Path) -> Figures:
        return self.command("import_predictions", files / "scores.csv", "--corpus", CORPUS, "--model", MODEL)

    @cached_property
    def keys(self) -> dict[str, Any]:
        return json.loads(self.script("inside.sign_in"))

    @contextmanager
    def serving(self, *, first_page: bool = True) -> Iterator["Server"]:
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        keys, start = self.keys, time.perf_counter()
        with (
            tempfile.TemporaryFile("w+") as log,
            self.spawn(MANAGE, "serve", "--port", port, stdout=subprocess.DEVNULL, stderr=log) as process,
        ):
            try:
                yield Server(process, f"http://127.0.0.1:{port}", keys, start, first_page)
            finally:
                process.terminate()
                process.wait()
                log.seek(0)
                sys.stderr.writelines(line for line in log if " INFO " not in line)


class Server:
    """A server that has given its first answer, `start_ms` after it was launched."""

    def __init__(
        self, process: subprocess.Popen[bytes], url: str, keys: dict[str, Any], start: float, first_page: bool
    ) -> None:
        self.url, self._keys, self._process = url, keys, psutil.Process(process.pid)
        while process.poll() is None and time.perf_counter() - start < LONGEST_START_SECONDS:
            with suppress(requests.ConnectionError):
                client = self.client()
                client.send("GET", client.pages_url if first_page else f"{url}/health/")
                self.start_ms = (time.perf_counter() - start) * 1000
                return
            time.sleep(0.02)
        raise RuntimeError("The server did not start.")

    def client(self, name: str = ADMIN) -> Client:
        return Client(self.url, **self._keys[name])

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def _cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self._family())

    @contextmanager
    def watched(self, times_ms: list[float]) -> Iterator[Figures]:
        """The block fills `times_ms`. The figures sum those up, with the server's CPU time and memory."""
        figures: Figures = {}
        family, samples, done = self._family(), [], threading.Event()

        def sample() -> None:
            samples.append(sum(process.memory_info().rss for process in family))

        def keep_sampling() -> None:
            while not done.wait(0.05):
                sample()

        threading.Thread(target=keep_sampling, daemon=True).start()
        before = self._cpu_seconds()
        try:
            yield figures
        finally:
            done.set()
        sample()
        cpu_ms = (self._cpu_seconds() - before) * 1000 / len(times_ms)
        figures.update(latencies(times_ms), cpu_ms=cpu_ms, peak_mib=max(samples) / 2**20)

    def series(
        self, request: Step, *, count: int = 30, seconds: float = 5, before: Step | None = None
    ) -> Figures:
        """Times `request(i)` in sequence, stopping early after `seconds`. `before(i)` is not timed."""
        times: list[float] = []
        with self.watched(times) as figures:
            while len(times) < count and sum(times) < seconds * 1000:
                if before:
                    before(len(times))
                start = time.perf_counter()
                request(len(times))
                times.append((time.perf_counter() - start) * 1000)
        if before:
            del figures["cpu_ms"]
        return figures

    def repeat(self, ask: Callable[[str], object], path: str, **limits: Any) -> Figures:
        return self.series(lambda _: ask(path), **limits)
