"""Setting the references of all the sentences whose coders a change of rule or setting makes unanimous."""

from collections import Counter
from typing import Any

from annotations import trail
from annotations.actions.summaries import state_groups_for
from annotations.models import Entry, Move, Objection, Reference, Sentence, StateGroup
from annotations.models.database import any_of, insert_rows
from annotations.models.per_request import add_to_counts
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor
from annotations.queries.coding.agreed import CodingTerms, newly_agreed


def append_with_agreements(actor: Actor, action: str, before: CodingTerms, **content: Any) -> Entry:
    """Appends the entry of a change that the actor's corpus already shows. It seals those references too."""
    corpus = actor.corpus
    after = CodingTerms(corpus.rule, corpus.coders_per_sentence)
    agreed = {
        state_group: reference
        for state_group in StateGroup.objects.filter(corpus=corpus, count__gt=0)
        if (reference := newly_agreed(state_group.state, before, after))
    }
    references = {state_group.pk: reference for state_group, reference in agreed.items()}
    states = {
        state_group.pk: state_group.state.with_reference(*reference)
        for state_group, reference in agreed.items()
    }
    state_groups = state_groups_for(corpus, states.values())
    sentences = Sentence.objects.filter(state_group__in=any_of(states), id__lte=corpus.last_sentence)
    found = sorted(sentences.values_list("id", "state_group", "coded"))

    made_by = {"corpus_id": corpus.pk, "entry": corpus.head + 1}
    rows = [(pk, *references[old][:2], str(references[old].path)) for pk, old, _coded in found]
    insert_rows(Reference, Reference.SEALED, rows, **made_by)
    moves = [(pk, old, state_groups[states[old]], coded, coded) for pk, old, coded in found]
    insert_rows(Move, MOVE_COLUMNS, moves, **made_by)
    waiting = Objection.objects.filter(corpus=corpus, status__in=Objection.PENDING)
    waiting.filter(sentence__state_group__in=any_of(states)).update(overtaken=True)
    changes: Counter[int] = Counter()
    for old, state in states.items():
        moved = Sentence.objects.filter(state_group=old, id__lte=corpus.last_sentence)
        size = moved.update(state_group=state_groups[state])
        changes.update({old: -size, state_groups[state]: size})
    add_to_counts(changes)

    seal = trail.Seal()
    seal.add(Reference, rows)
    details = content.pop("details", {}) | ({"references_agreed": len(rows)} if rows else {})
    return trail.append(actor, action, seal=seal, details=details, **content)
