"""The stored rows that count at an entry, worked out from the trail alone."""

from annotations.models import Action, Entry, Erasure, Review


def withdrawn_by(entry):
    """The entries of the imports that were withdrawn up to this one."""
    withdrawals = Entry.objects.filter(action=Action.IMPORT_WITHDRAWN, number__lte=entry)
    return {each.facts["entry"] for each in withdrawals}


def cleared_by(entry):
    """The ids of the sentences that were erased with their labels."""
    return set(
        Erasure.objects.filter(entry__lte=entry, keeps_labels=False).values_list("sentence", flat=True)
    )


def checked_by(entry):
    """The ids of the sentences on which a review of a model's label stands."""
    entries, gone = Entry.objects.filter(number__lte=entry), set()
    for each in entries.filter(action=Action.CONFIRMATION_UNDONE):
        gone.update(each.facts["undoes"])
    withdrawn = entries.filter(action=Action.OBJECTION_WITHDRAWN).values("objection")
    gone.update(entries.filter(objection__in=withdrawn).values_list("number", flat=True))
    reviews = Review.objects.filter(entry__lte=entry).exclude(entry__in=gone).exclude(model_name="")
    return set(reviews.values_list("sentence", flat=True))


def rows_as_of(model, entry):
    """In the order in which they were made."""
    gone = withdrawn_by(entry)
    made = [
        (row.entry or row.batch.entry, row) for row in model.objects.select_related("batch").order_by("id")
    ]
    made.sort(key=lambda pair: pair[0])
    return [row for number, row in made if number <= entry and number not in gone]


def standing_imports(corpus):
    imports = Entry.objects.filter(action__in=(Action.BATCH_IMPORTED, Action.PREDICTIONS_IMPORTED))
    return sorted({each.number for each in imports} - withdrawn_by(corpus.head))
