"""Which import an entry made, and which imports the trail says were withdrawn."""

from django.db.models import Max
from django.utils.translation import gettext as _

from annotations.models import Action, Batch, Corpus
from annotations.models.withdrawal import Withdrawal, Withdrawn
from annotations.queries.audit.entries import entries_of
from annotations.refusals import Conflict, NotFound


def import_at(corpus: Corpus, number: int) -> Batch:
    """The batch that the entry published, unless it was withdrawn."""
    for each in corpus.withdrawn:
        if each.imported == number:
            message = _("The import of entry %(number)s was already withdrawn, by entry %(entry)s.")
            raise Conflict(message % {"number": number, "entry": each.entry})
    for batch in Batch.objects.filter(corpus=corpus, entry=number) if 0 < number <= corpus.head else ():
        return batch
    raise NotFound(_("Entry %(number)s is not an import. The passport lists them.") % {"number": number})


def withdrawal_of(batch: Batch, entry: int) -> Withdrawal:
    assert batch.entry
    earlier = Batch.objects.filter(corpus=batch.corpus_id, entry__lt=batch.entry)
    after = earlier.aggregate(last=Max("last_sentence", default=0))["last"]
    return Withdrawal(entry, batch.entry, batch.pk, after, batch.last_sentence)


def withdrawn_in_trail(corpus: Corpus) -> Withdrawn:
    """What `Corpus.withdrawals` has to hold."""
    return Withdrawn(
        withdrawal_of(batch, entry.number)
        for entry in entries_of(corpus).filter(action=Action.IMPORT_WITHDRAWN)
        for batch in Batch.objects.filter(corpus=corpus, entry=entry.facts["entry"])
    )
