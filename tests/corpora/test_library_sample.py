from annotations.actions.corpora.sample import CODERS, LIBRARY_SLUG, load_library_sample
from annotations.models import Batch, CoderLabel, Objection, Sentence
from annotations.queries.coding.stages import awaits_reconciliation
from annotations.queries.reading import Cause
from annotations.queries.tallies import tallies
from tests.builders.questions import under
from tests.desk import Desk


def test_the_second_sample_has_three_questions_context_and_work_that_waits(db):
    load_library_sample()
    load_library_sample()
    desk = Desk(LIBRARY_SLUG)
    assert (Sentence.objects.count(), desk.faults()) == (60, [])
    assert set(CoderLabel.objects.values_list("coder", flat=True)) == set(CODERS)
    assert "language model" in Batch.objects.get().passport["credit"]
    assert sorted(Objection.objects.values_list("question", "status")) == [(0, "open"), (1, "open")]
    seen = under(desk, "about", "message-20")
    assert (seen.standing.reference.name, seen.context[0][1]) == (
        "waiting | staff",
        "How was your visit today?",
    )
    assert under(desk, "about", "message-01").standing.cause == Cause.NOT_ASKED
    waiting = [
        sum(
            each.sentences
            for each in tallies(reading)
            if awaits_reconciliation(desk.corpus, each.standing.state)
        )
        for reading in desk.reading().every_question
    ]
    assert waiting == [2, 2, 0]
