"""The work of a request does not grow with the corpus: in queries, and in how SQLite runs them."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.actions.disputes.reviews import confirm_sentence
from annotations.models.database import refresh_statistics
from annotations.queries import tallies
from tests.desk import SMALL, Desk, record

PAGES = """
    / sentences/ sentences/?q=text sentences/?coder_label=Negative sentences/?sort=text sentences/{id}/
    review/ review/{id}/ reconciliation/ second-look/ inbox/ objections/ trail/ confusion/ agreement/
""".split()  # noqa: SIM905
API_READS = ["sentences", "sentences?q=text&limit=3", "sentences/fn", "confusion", "objections", "entries"]
API_WRITES = {
    "sentences/in-train/labels": {"label": "Positive"},
    "sentences/fp-both/reviews": {},
    "sentences/fn/objections": {"label": "Negative", "justification": "It reads so."},
    "coding/hand": {},
}
# Walks a whole corpus, or every corpus, of a large table.
WALK = re.compile(
    r"SCAN annotations_(sentence|entry|move)|_(sentence|entry|move) .*\(corpus_id=\?( AND id<\?)?\)"
)


def desk_with(slug, more):
    """For each of `more`, a sentence that is reviewed, one corrected, one disputed and one to reconcile."""
    kinds = {"reviewed": "Negative", "corrected": "Negative", "disputed": "Negative", "unsettled": ""}
    added = [
        record(f"{kind}-{n}", "Negative Positive", reference)
        for n in range(more)
        for kind, reference in kinds.items()
    ]
    desk = Desk.with_small_corpus([*SMALL, *added], slug)
    for n in range(more):
        confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id(f"reviewed-{n}"))
        desk.decide(desk.object(f"corrected-{n}", "P_Neutral"))
        desk.object(f"disputed-{n}", "Positive")
    return desk


def queries_of(request, *arguments):
    with CaptureQueriesContext(connection) as captured:
        assert request(*arguments).status_code < 400
    return [query["sql"] for query in captured]


def counts_on(desk):
    tallies._kept.cache_clear()  # or it would matter how long ago the import counted
    client, counts = desk.client("both"), {}
    for page in PAGES:
        url = desk.url("overview") + page.format(id=desk.id("tp-both")).lstrip("/")
        client.get(url)  # the first request also fills what is kept in memory
        counts[page] = len(queries_of(client.get, url))
    for route in API_READS:
        counts[route] = len(queries_of(desk.api, "both", route))
    for route, body in API_WRITES.items():
        name = "both" if route.endswith(("reviews", "objections")) else "coder2"
        counts[route] = len(queries_of(desk.api, name, route, body))
    url = desk.url("review", desk.id("tp-one"))
    counts["confirm"] = len(queries_of(client.post, url, {"step": "confirm", "seen_entry": desk.corpus.head}))
    return counts


def test_more_sentences_reviews_and_objections_cost_no_more_queries(db):
    small, large = desk_with("small", 3), desk_with("large", 20)
    for desk in (small, large):
        desk.code("in-train", "Negative", by="coder2")
    assert counts_on(large) == counts_on(small)


def sqlite_plan(sql):
    with connection.cursor() as cursor:
        return [row[3] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]


def test_reviewing_and_queues_never_walk_the_corpus(db):
    # The planner goes by the sizes of the tables, so there must be enough to make a walk slow.
    desk = desk_with("desk", 20)
    desk.add([record(f"plain-{n}", "Positive Positive", "Positive") for n in range(3000)])
    client, url = desk.client("both"), desk.url("review", desk.id("tp-one"))
    seen = desk.corpus.head
    desk.object("tn", "Negative")
    queries = [
        *queries_of(client.get, url),
        *queries_of(client.post, url, {"step": "confirm", "seen_entry": seen}),
        *queries_of(client.get, desk.url("review_queue")),
        *queries_of(client.get, desk.url("reconciliation")),
        *queries_of(client.get, desk.url("sentences") + "?q=nowhere"),
    ]
    # PostgreSQL plans by the rows that are there, and rightly walks nine.
    if connection.vendor == "sqlite":
        steps = [step for sql in queries if sql.startswith("SELECT") for step in sqlite_plan(sql)]
        assert any("annotations_sentence" in step for step in steps)
        assert [step for step in steps if WALK.search(step)] == []


def test_an_entry_costs_the_same_however_long_the_trail_is(db):
    desk = desk_with("desk", 20)

    def steps_to_code():
        refresh_statistics()
        steps = []
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        desk.code("tn", "Negative" if desk.corpus.head % 2 else "Positive")
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 0)
        return len(steps)

    for _ in range(200):
        desk.code("fn", "Negative" if desk.corpus.head % 2 else "Positive")
    early = steps_to_code()
    for _ in range(400):
        desk.code("fn", "Negative" if desk.corpus.head % 2 else "Positive")
    assert steps_to_code() <= early + 100
