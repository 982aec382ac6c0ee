"""Fifty reviewers and fifty open confusion pages, each acting once a second while a large import runs."""

import re
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from benchmarks.cast import ADJUDICATOR, ADMIN, CORPUS, REVIEWERS
from benchmarks.client import Client
from benchmarks.figures import latencies
from benchmarks.processes import Server
from benchmarks.run import Run

IMPORTED_PER_SENTENCE = 3
SHORTEST_SECONDS, LONGEST_SECONDS = 20, 120

# Whoever acted, what they did, and the record id.
Write = tuple[str, str, str]


class Crowd:
    """Each person is a generator that gets ready, yields, and then acts once between yields."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.times: dict[str, list[float]] = defaultdict(list)
        self.acknowledged: list[Write] = []
        self.errors: list[str] = []
        self.stop = threading.Event()

    @contextmanager
    def _timed(self, kind: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.times[kind].append((time.perf_counter() - start) * 1000)

    def reviewer(self, name: str) -> Iterator[None]:
        client = self.server.client(name)
        page = client.page(client.submit(client.page("review/")))
        while True:
            yield
            (record_id,) = re.findall("<h1>(.*)</h1>", page.text)
            with self._timed("confirm"):
                following = client.submit(page, step="confirm")
            self.acknowledged.append((name, "review_confirmed", record_id))
            with self._timed("open the next sentence"):
                page = client.page(following)

    def watcher(self) -> Iterator[None]:
        client = self.server.client()
        page = client.page("confusion/")
        while True:
            yield
            if page.text:
                shown = re.findall(r"shown=(\d+)", page.text)[0]
            with self._timed("poll the confusion page"):
                page = client.page(f"confusion/?shown={shown}", headers={"HX-Request": "true"})

    def corrector(self) -> Iterator[None]:
        """Moves the table every second, so that every poll has to draw it again."""
        objector, adjudicator = self.server.client(), self.server.client(ADJUDICATOR)
        # Sentences that were not sent, so that no reviewer's page goes out of date.
        unsent = objector.api(f"sentences?limit={LONGEST_SECONDS}&split=validation&disputed=no&sent=no")
        for sentence in unsent["items"]:
            yield
            objection = objector.object_to(sentence["record_id"])
            self.acknowledged.append((ADMIN, "objection_filed", sentence["record_id"]))
            with self._timed("uphold an objection"):
                adjudicator.uphold(objection)
            self.acknowledged.append((ADJUDICATOR, "objection_upheld", sentence["record_id"]))

    def _act_each_second(self, person: Iterator[None], start: float) -> None:
        for second in range(LONGEST_SECONDS):
            if self.stop.wait(max(0, start + second - time.perf_counter())):
                return
            try:
                next(person, None)
            except requests.RequestException as error:
                self.errors.append(str(error))
                return

    def act_during(self, work: Callable[[], None]) -> float:
        """Returns the seconds for which the crowd acted."""
        people = [person for name in REVIEWERS for person in (self.reviewer(name), self.watcher())]
        people.append(self.corrector())
        for person in people:
            next(person)
        start = time.perf_counter()
        with ThreadPoolExecutor(len(people)) as pool:
            acting = [
                pool.submit(self._act_each_second, person, start + place / len(people))
                for place, person in enumerate(people)
            ]
            try:
                work()
                time.sleep(max(0, start + SHORTEST_SECONDS - time.perf_counter()))
            finally:
                self.stop.set()
            seconds = min(time.perf_counter() - start, LONGEST_SECONDS)
        for each in acting:
            each.result()
        return seconds


def _recorded(client: Client, after: int | None) -> Iterator[Write]:
    while after:
        page = client.api(f"entries?limit=5000&after={after}")
        yield from ((entry["actor"], entry["action"], entry["record_id"]) for entry in page["items"])
        after = page["next"]


def measure(run: Run) -> None:
    added = run.size * IMPORTED_PER_SENTENCE
    file = run.homes.files(added, first_number=run.size + 1) / "labels.csv"
    with run.homes.copy(run.size) as home, home.serving() as server:
        crowd, client, times = Crowd(server), server.client(), list[float]()
        head = client.head()
        with server.watched(times) as overall:
            seconds = crowd.act_during(
                lambda: run.record(f"import {added:,} more", home.import_labels(file, "--keep", "sitting"))
            )
            times += [each for kind in crowd.times.values() for each in kind]
        for kind, its_times in crowd.times.items():
            run.record(
                kind,
                latencies(its_times) | {"a_second": len(its_times) / seconds},
            )
        lost = Counter(crowd.acknowledged) - Counter(_recorded(client, head))
        missing = run.size + added - client.api("sentences?limit=1&total=true")["total"]
        outcome = {
            "errors": len(crowd.errors),
            "acknowledged": len(crowd.acknowledged),
            "lost": lost.total() + missing,
        }
        run.record("all requests", overall | {"a_second": len(times) / seconds} | outcome)
        print(*crowd.errors, sep="\n", file=sys.stderr)
        home.command("verify_audit", CORPUS)
