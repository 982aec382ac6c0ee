"""Giving state groups their outlines, and new ones when a rule or policy reads the labels differently."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache

from django.db.models import OuterRef, Subquery

from annotations.models import Corpus, Policy, Rule, State, StateGroup, Summary
from annotations.models.database import any_of, insert_rows, pages_of
from annotations.models.per_request import add_to_outlines, save_descriptions
from annotations.models.summary import Outline, unpack_state
from annotations.queries.outlines import chosen_among, majority_among, outline_of
from annotations.queries.reading import reading_of, reading_under

Description = tuple[int, int, str, str]  # a state group's DESCRIPTION_COLUMNS


def describe(corpus: Corpus, states: Collection[State], rule: Rule, policy: Policy) -> Iterator[Description]:
    """Makes the outlines that are new. The corpus must be locked."""
    under = cache(
        lambda key: reading_under(corpus, rule, policy, entry=0, last_sentence=0, question=key).by_votes
    )
    standings = [under(state.question).standing(state) for state in states]
    digests = [outline_of(under(each.state.question), each) for each in standings]
    wanted = dict(zip(digests, states, strict=True))
    known = Outline.objects.filter(corpus=corpus, digest__in=any_of(wanted)).values_list("digest", "id")
    ids = dict(known)
    if missing := [
        (digest, state._replace(batch=0).pack(), state.question, under(state.question).outline_terms, 0)
        for digest, state in wanted.items()
        if digest not in ids
    ]:
        insert_rows(Outline, ("digest", "packed", "question", "terms", "count"), missing, corpus_id=corpus.pk)
        ids = dict(known.all())
    for digest, (state, labels, *_rest) in zip(digests, standings, strict=True):
        question = under(state.question).question
        yield (
            state.batch,
            ids[digest],
            chosen_among(question, labels),
            majority_among(question, labels).pack(),
        )


def redraw_outlines(corpus: Corpus) -> None:
    """Of the questions whose labels are read otherwise than when theirs were made."""
    now = reading_of(corpus)
    for key in now.codebook.by_key:
        its, terms = {"corpus": corpus, "question": key}, now.on(key).outline_terms
        outdated = StateGroup.objects.filter(**its).exclude(
            outline__in=Outline.objects.filter(**its, terms=terms)
        )
        counts: Counter[int] = Counter()
        for page in pages_of(outdated, "id", "packed", "count"):
            states = [unpack_state(packed) for _pk, packed, _count in page]
            described = list(describe(corpus, states, corpus.rule, corpus.policy))
            save_descriptions([(*each, row[0]) for each, row in zip(described, page, strict=True)])
            for (_batch, outline, *_rest), (_pk, _packed, count) in zip(described, page, strict=True):
                counts[outline] += count
        if counts:
            add_to_outlines(counts)
            own = StateGroup.objects.filter(pk=OuterRef("state_group")).values("outline")
            Summary.objects.filter(**its).update(outline=Subquery(own))
        Outline.objects.filter(**its).exclude(terms=terms).delete()
