"""Many people at work at once, spread over the servers."""

import re
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle

import requests

from benchmarks.cast import ADJUDICATOR, ADMIN
from benchmarks.client import Client
from benchmarks.figures import latencies
from benchmarks.processes import Server
from benchmarks.run import Run

SHORTEST_SECONDS, LONGEST_SECONDS = 20, 120

# Whoever acted, what they did, and the record id.
Write = tuple[str, str, str]
Person = Iterator[None]


class Crowd:
    """Each person is a generator that gets ready, yields, and then acts once between yields."""

    def __init__(self, *servers: Server) -> None:
        self.servers = cycle(servers)
        self._auditor = servers[0].client()
        self._head = self._auditor.head()
        self.times: dict[str, list[float]] = defaultdict(list)
        self.acknowledged: list[Write] = []
        self.errors: list[str] = []
        self.stop = threading.Event()

    def _client(self, name: str = ADMIN) -> Client:
        return next(self.servers).client(name)

    @contextmanager
    def _timed(self, kind: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.times[kind].append((time.perf_counter() - start) * 1000)

    def reviewer(self, name: str) -> Person:
        client = self._client(name)
        page = client.page(client.submit(client.page("review/")))
        while True:
            yield
            (record_id,) = re.findall("<h1>(.*)</h1>", page.text)
            with self._timed("confirm"):
                following = client.submit(page, step="confirm")
            self.acknowledged.append((name, "review_confirmed", record_id))
            with self._timed("open the next sentence"):
                page = client.page(following)

    def watcher(self) -> Person:
        client = self._client()
        page = client.page("confusion/")
        while True:
            yield
            if page.text:
                shown = re.findall(r"shown=(\d+)", page.text)[0]
            with self._timed("poll the confusion page"):
                page = client.page(f"confusion/?shown={shown}", headers={"HX-Request": "true"})

    def corrector(self) -> Person:
        """Moves the table every second, so that every poll has to draw it again."""
        objector, adjudicator = self._client(), self._client(ADJUDICATOR)
        # Sentences that were not sent, so that no reviewer's page goes out of date.
        unsent = objector.api(f"sentences?limit={LONGEST_SECONDS}&split=validation&disputed=no&sent=no")
        for sentence in unsent["items"]:
            yield
            objection = objector.object_to(sentence["record_id"])
            self.acknowledged.append((ADMIN, "objection_filed", sentence["record_id"]))
            with self._timed("uphold an objection"):
                adjudicator.uphold(objection)
            self.acknowledged.append((ADJUDICATOR, "objection_upheld", sentence["record_id"]))

    def _keep_acting(self, person: Person, start: float, pause: int) -> None:
        for second in range(0, LONGEST_SECONDS, pause):
            if self.stop.wait(max(0, start + second - time.perf_counter())):
                return
            try:
                next(person, None)
            except requests.RequestException as error:
                self.errors.append(str(error))
                return

    def act_during(self, work: Callable[[], None], people: list[Person], *, pause: int) -> None:
        """Each person acts once in `pause` seconds."""
        for person in people:
            next(person)
        start = time.perf_counter()
        with ThreadPoolExecutor(len(people)) as pool:
            acting = [
                pool.submit(self._keep_acting, person, start + pause * place / len(people), pause)
                for place, person in enumerate(people)
            ]
            try:
                work()
                time.sleep(max(0, start + SHORTEST_SECONDS - time.perf_counter()))
            finally:
                self.stop.set()
            self._seconds = min(time.perf_counter() - start, LONGEST_SECONDS)
        for each in acting:
            each.result()

    def _recorded(self) -> Iterator[Write]:
        after: int | None = self._head
        while after:
            page = self._auditor.api(f"entries?limit=5000&after={after}")
            yield from ((entry["actor"], entry["action"], entry["record_id"]) for entry in page["items"])
            after = page["next"]

    def report(self, run: Run, *, sentences: int, pause: int) -> None:
        """Lost is an acknowledged write that the trail lacks, or one of `sentences` that the corpus lacks."""
        every = [each for times in self.times.values() for each in times]
        for kind, times in self.times.items():
            run.record(
                f"every {pause} s: {kind}", latencies(times) | {"a_second": len(times) / self._seconds}
            )
        lost = Counter(self.acknowledged) - Counter(self._recorded())
        missing = sentences - self._auditor.api("sentences?limit=1&total=true")["total"]
        outcome = {
            "a_second": len(every) / self._seconds,
            "errors": len(self.errors),
            "acknowledged": len(self.acknowledged),
            "lost": lost.total() + missing,
        }
        run.record(f"every {pause} s: all requests", latencies(every) | outcome)
        print(*self.errors, sep="\n", file=sys.stderr)
