"""Setting the references of all the sentences whose coders a change of rule or setting makes unanimous."""

from collections import Counter
from typing import Any

from annotations import trail
from annotations.actions.summaries import profiles_for
from annotations.models import Entry, Move, Objection, Profile, Reference, Sentence
from annotations.models.database import among, insert_rows
from annotations.models.per_request import add_to_counts
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor
from annotations.queries.agreed import CodingTerms, newly_agreed


def append_with_agreements(actor: Actor, action: str, before: CodingTerms, **content: Any) -> Entry:
    """Appends the entry of a change that the actor's corpus already shows. It seals those references too."""
    corpus = actor.corpus
    after = CodingTerms(corpus.rule, corpus.coders_per_sentence)
    agreed = {
        profile: reference
        for profile in Profile.objects.filter(corpus=corpus, count__gt=0)
        if (reference := newly_agreed(profile.state, before, after))
    }
    references = {profile.pk: reference for profile, reference in agreed.items()}
    states = {profile.pk: profile.state.with_reference(*reference) for profile, reference in agreed.items()}
    profiles = profiles_for(corpus, states.values())
    sentences = Sentence.objects.filter(profile__in=among(states), id__lte=corpus.last_sentence)
    found = sorted(sentences.values_list("id", "profile", "coded"))

    made_by = {"corpus_id": corpus.pk, "entry": corpus.head + 1}
    rows = [(pk, *references[old][:2], str(references[old].path)) for pk, old, _coded in found]
    insert_rows(Reference, Reference.SEALED, rows, **made_by)
    moves = [(pk, old, profiles[states[old]], coded, coded) for pk, old, coded in found]
    insert_rows(Move, MOVE_COLUMNS, moves, **made_by)
    waiting = Objection.objects.filter(corpus=corpus, status__in=Objection.PENDING)
    waiting.filter(sentence__profile__in=among(states)).update(overtaken=True)
    changes: Counter[int] = Counter()
    for old, state in states.items():
        moved = Sentence.objects.filter(profile=old, id__lte=corpus.last_sentence)
        size = moved.update(profile=profiles[state])
        changes.update({old: -size, profiles[state]: size})
    add_to_counts(changes)

    seal = trail.Seal()
    seal.add(Reference, rows)
    details = content.pop("details", {}) | ({"references_agreed": len(rows)} if rows else {})
    return trail.append(actor, action, seal=seal, details=details, **content)
