"""Setting many references in one entry, as when a change of rule or setting makes coders unanimous."""

from collections.abc import Sequence
from typing import Any

from annotations import trail
from annotations.actions.summaries import apply_moves, as_moves, moves_to_make
from annotations.models import Entry, Move, Reference, Rule, Summary
from annotations.models.database import any_of, insert_rows
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor
from annotations.queries.coding.agreed import CodingTerms, newly_agreed, unreferenced_groups
from annotations.queries.visible import is_visible


def append_with_agreements(actor: Actor, action: str, before: CodingTerms, **content: Any) -> Entry:
    """Appends the entry of a change that the actor's corpus already shows. It seals those references too."""
    corpus = actor.corpus
    after = CodingTerms(corpus.rule, corpus.coders_per_sentence)
    agreed = {
        group.pk: (*reference[:2], str(reference.path), group.question)
        for group in unreferenced_groups(corpus)
        if (reference := newly_agreed(group.state, before, after))
    }
    summaries = Summary.objects.filter(is_visible(corpus), state_group__in=any_of(agreed))
    rows = sorted((pk, *agreed[group]) for pk, group in summaries.values_list("sentence", "state_group"))
    details = content.pop("details", {}) | ({"references_agreed": len(rows)} if rows else {})
    return append_with_references(actor, action, rows, summarised=before.rule, details=details, **content)


def append_with_references(
    actor: Actor,
    action: str,
    references: Sequence[tuple[Any, ...]],
    *,
    summarised: Rule | None = None,
    **content: Any,
) -> Entry:
    """`references` hold a Reference's sealed fields. `summarised` is the earlier rule, if that changes."""
    corpus = actor.corpus
    made_by = {"corpus_id": corpus.pk, "entry": corpus.head + 1}
    insert_rows(Reference, Reference.sealed_fields(), references, **made_by)
    seal = trail.Seal()
    seal.add(Reference, references)
    entry = trail.append(actor, action, seal=seal, **content)
    if references:
        ids, questions = {row[0] for row in references}, {row[-1] for row in references}
        # A question that this entry adds has no summaries yet, and will start from these.
        moved = [
            row
            for row in moves_to_make(corpus, ids, questions)
            if row[0] in (summarised or corpus.rule).codebook.by_key
        ]
        insert_rows(Move, MOVE_COLUMNS, as_moves(corpus, moved), **made_by)
        apply_moves(entry)
    return entry
