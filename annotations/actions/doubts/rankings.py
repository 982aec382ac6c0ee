"""Ranking the references by doubt, and handing them to reviewers. Neither makes an entry in the trail."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from django.utils.translation import gettext as _

from annotations.actions.base import corpus_transaction
from annotations.actions.disputes.reviews import QUEUE
from annotations.actions.importing.staging import Progress, no_progress
from annotations.actions.reservations import look_and_hand_out
from annotations.codebook.question import Question
from annotations.models import Doubt, Ranking, Role
from annotations.models.database import insert_rows, snapshot
from annotations.permissions import DISCUSSANTS, Actor, actor_in
from annotations.queries.doubts.reasons import Verdict
from annotations.queries.doubts.standing_doubts import StandingDoubts
from annotations.queries.reading import Reading, reading_of

ROWS_PER_TURN = 4000
COLUMNS = ("rank", "sentence_id", "suggested", "reasons", "twin_id")


@contextmanager
def _turn(actor: Actor) -> Iterator[None]:
    """SQLite's lock is not fair, so it is left free for as long as it was held."""
    with corpus_transaction(actor, *DISCUSSANTS, when_archived=True):
        start = time.monotonic()
        yield
    time.sleep(time.monotonic() - start)


def _store(actor: Actor, reading: Reading, verdicts: list[Verdict], progress: Progress) -> None:
    """Unseen until its last turn. Of two that run at once, the one that began to store later stays."""
    its = {"corpus": actor.corpus, "question": reading.question.key}
    with _turn(actor):
        ranking = Ranking.objects.create(**its, as_of=reading.entry, size=len(verdicts))
    unfinished = Ranking.objects.filter(pk=ranking.pk, status=Ranking.Status.WRITING)
    for start in range(0, len(verdicts), ROWS_PER_TURN):
        progress(_("Storing the ranking"), start, len(verdicts))
        rows = [
            (rank, each.sentence_id, each.suggested, orjson.dumps(each.reasons).decode(), each.twin_id)
            for rank, each in enumerate(verdicts[start : start + ROWS_PER_TURN], start + 1)
        ]
        with _turn(actor):
            if not unfinished.exists():
                return
            insert_rows(Doubt, COLUMNS, rows, ranking_id=ranking.pk)
    earlier = Ranking.objects.filter(**its, pk__lt=ranking.pk)
    with _turn(actor):
        unfinished.update(status=Ranking.Status.READY)
        earlier.update(status=Ranking.Status.REPLACED)
    for old in earlier:
        for start in range(0, old.size, ROWS_PER_TURN):
            with _turn(actor):
                Doubt.objects.filter(ranking=old, rank__lte=start + ROWS_PER_TURN).delete()
    with _turn(actor):
        earlier.delete()


def rank_references(
    actor: Actor, *, question: str | int | None = None, progress: Progress = no_progress
) -> tuple[Question, list[Verdict]]:
    # Imported here, since scikit-learn takes a second to load.
    from annotations.queries.doubts.evidence import Evidence
    from annotations.queries.doubts.ranking import ranked

    actor.require(*DISCUSSANTS)
    progress(_("Reading the corpus"), 0, 0)
    with snapshot():
        reading = reading_of(actor_in(actor.corpus.slug, actor.user).corpus, question=question)
        evidence = Evidence(reading)
        models = evidence.outputs()
    verdicts = ranked(evidence, models, progress)
    _store(actor, reading, verdicts, progress)
    return reading.question, verdicts


def take_next_doubt(actor: Actor, question: int, *, skipping: int | None = None) -> int | None:
    """The most doubtful sentence that nobody has reviewed or is reviewing, now held for this reviewer."""

    def waiting() -> list[Any]:
        doubts = StandingDoubts(reading_of(actor.corpus, question=question))
        return [doubts.rows.values_list("sentence", flat=True)]

    return look_and_hand_out(actor, Role.REVIEWER, QUEUE, waiting, skipping=skipping)
