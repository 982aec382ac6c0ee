"""The sentences that wait for review: those that the policy sends, or those of any list."""

from collections.abc import Callable

from django.db.models import Q

from annotations.models import State
from annotations.models.database import any_of
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import Selection, any_standing
from annotations.queries.reading import Reading, Standing, reading_of
from annotations.queries.tallies import Tally, outlined
from annotations.stats.confusion import Rate, rate


def awaits_review(standing: Standing) -> bool:
    return bool(standing.sent) and not standing.state.reviewed and not standing.state.erased


def awaiting_review(reading: Reading) -> Selection:
    return Selection(reading, awaits_review, outlined=True)


def reviewed_among_sent(counted: list[Tally]) -> Rate:
    sent = [tally for tally in counted if tally.standing.sent and not tally.standing.state.erased]
    reviewed = sum(tally.sentences for tally in sent if tally.standing.state.reviewed)
    return rate(reviewed, sum(tally.sentences for tally in sent))


def review_progress(reading: Reading) -> Rate:
    return reviewed_among_sent(outlined(reading))


def _narrowed(listed: Selection, test: Callable[[State], bool]) -> Selection:
    """By where the sentences stand now, also if they were chosen as of an earlier entry."""
    reading = listed.reading
    if reading.is_current:
        return listed.narrowed(lambda standing: test(standing.state))
    now = outlined(reading_of(reading.corpus, question=reading.question.key).by_votes)
    passing = [tally.state_group for tally in now if test(tally.standing.state)]
    return listed.narrowed(any_standing, Q(outline__in=any_of(passing)))


def unreviewed_in(listed: Selection) -> Selection:
    """There is nothing to review where the list's question is not asked."""
    corpus = listed.reading.corpus
    return _narrowed(listed, lambda state: not state.reviewed and is_asked(corpus, state) is not False)


def progress_in(listed: Selection) -> Rate:
    total = len(_narrowed(listed, lambda state: is_asked(listed.reading.corpus, state) is not False))
    return rate(total - len(unreviewed_in(listed)), total)
