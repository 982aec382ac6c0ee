"""The sentences that the policy sends to review."""

from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Reading, Standing
from annotations.queries.tallies import Tally, tallies
from annotations.stats.confusion import Rate, rate


def awaits_review(standing: Standing) -> bool:
    return bool(standing.sent) and not standing.state.reviewed


def awaiting_review(reading: Reading) -> Selection:
    return Selection(reading, awaits_review)


def reviewed_among_sent(counted: list[Tally]) -> Rate:
    sent = [tally for tally in counted if tally.standing.sent]
    reviewed = sum(tally.sentences for tally in sent if tally.standing.state.reviewed)
    return rate(reviewed, sum(tally.sentences for tally in sent))


def review_progress(reading: Reading) -> Rate:
    return reviewed_among_sent(tallies(reading))
