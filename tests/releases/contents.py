"""What a release's kept database holds: some of every kind of row that a later version must still read."""

from annotations.actions.audit.erasures import erase_text
from annotations.actions.corpora.sample import load_library_sample
from annotations.actions.doubts.rankings import rank_references
from annotations.actions.importing.withdrawals import withdraw_import
from tests.builders import spot_checks
from tests.builders.busy_corpus import busy_corpus
from tests.builders.model_labels import bare_texts, bring, confirm, more_texts
from tests.desk import Desk


def a_codebook():
    load_library_sample()
    library = Desk("sample-library")
    library.seat_the_cast()
    rank_references(library.actor("admin"))


def a_checked_model():
    desk = bare_texts()
    bring(desk)
    confirm(desk, "a")
    desk.decide(desk.object("b", "fine"))
    more_texts(desk, "ef")
    bring(desk, "e,bad,0.8,It scolds e.", "f,fine,0.9,It greets f.", add=True)
    more_texts(desk, "g")
    withdraw_import(desk.actor("admin"), number=desk.corpus.head, reason="The wrong file.")
    erase_text(desk.actor("admin"), record_ids=["d"], reason="Asked for.")
    spot_checks.draw(desk, size=3, coders=1, from_all=True)
    for record_id in spot_checks.drawn(desk):
        spot_checks.code(desk, record_id, "bad")


def fill():
    """Returns the sample's last entry."""
    sample, _values = busy_corpus()
    a_codebook()
    a_checked_model()
    return sample.corpus.head
