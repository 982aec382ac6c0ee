"""Starting the ranking and the built-in model in the background, one of each at a time for a question."""

from annotations.actions.base import corpus_transaction
from annotations.actions.importing import jobs
from annotations.actions.importing.job_kinds import RANKING, TEXT_MODEL
from annotations.models import Job, Role
from annotations.permissions import DISCUSSANTS, Actor
from annotations.queries.reading import Reading, reading_of

ROLES = {RANKING: DISCUSSANTS, TEXT_MODEL: (Role.ADMIN,)}


def last_job(reading: Reading, kind: str) -> Job | None:
    its = Job.objects.filter(
        corpus_slug=reading.corpus.slug, kind=kind, options__question=reading.question.key
    )
    return its.order_by("id").last()


def start_once(actor: Actor, kind: str, question: str | None) -> Job:
    """Or gives the one that is running."""
    assert actor.user
    with corpus_transaction(actor, *ROLES[kind], when_archived=kind == RANKING):
        reading = reading_of(actor.corpus, question=question)
        job = last_job(reading, kind)
        if job and job.outlook == Job.Status.RUNNING:
            return job
        options = {"question": reading.question.key}
        job = jobs.new_job(actor.user, kind, actor.corpus.slug, options, Job.Status.RUNNING)
    jobs.launch(job)
    return job
