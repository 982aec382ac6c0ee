"""Rounds that hold up the work until an admin acts."""

from collections.abc import Iterator

from annotations.models import Corpus, Round
from annotations.queries.rounds.training import may_begin
from annotations.queries.rounds.work import progress_in, rounds_of


def _waiting_coders(corpus: Corpus) -> dict[Round, list[str]]:
    open_rounds = rounds_of(corpus).filter(closed=False) if corpus.has_rounds else ()
    return {
        each: [coder for coder, progress in progress_in(corpus, each).items() if progress.waiting]
        for each in open_rounds
    }


def stalled_rounds(corpus: Corpus) -> Iterator[tuple[Round, list[str]]]:
    """Each with the coders who are barred from it and have no training left to do, or none if it is finished.

    A finished round keeps the pool shut, which matters only once no other round has work.
    """
    waiting = _waiting_coders(corpus)
    in_training = {coder for each, coders in waiting.items() if each.is_training for coder in coders}
    normal = {each: coders for each, coders in waiting.items() if not each.is_training}
    for each, coders in normal.items():
        barred = [name for name in coders if name not in in_training and not may_begin(corpus, each, name)]
        if barred or not any(normal.values()):
            yield each, barred
