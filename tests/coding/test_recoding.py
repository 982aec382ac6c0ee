import pytest

from annotations.actions.coding.labels import code_sentence, take_sentences, undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.queries.coding.pool import Pool
from annotations.queries.coding.stages import awaiting_recoding, awaiting_reconciliation
from annotations.queries.corpora.timeline import timeline
from annotations.queries.figures.confusion import confusion
from annotations.queries.rules.previews import preview_rule
from annotations.queries.rules.proposals import propose_rule
from annotations.refusals import Conflict
from tests.builders.versions import draft_with, revise
from tests.desk import Desk, record


@pytest.fixture
def coded(db):
    desk = Desk.with_small_corpus([record(name) for name in "ab"], has_references=False)
    for coder in ("coder", "coder2"):
        desk.code("a", "N_Neutral", by=coder)
        desk.code("b", "Negative", by=coder)
    yield desk
    assert desk.faults() == []


def redefine(desk, name):
    draft = draft_of(desk.corpus.rule.codebook)
    for label in draft["labels"]:
        if label["name"] == name:
            label |= {"definition": "Something else.", "meaning_changed": True}
    publish_rule(desk.actor("admin"), draft=draft, reason="It was read in two ways.")


def listed(selection):
    return [seen.record_id for seen in selection[:]]


def test_a_redefined_label_sends_its_sentences_back_to_their_coders_until_they_agree_anew(coded):
    redefine(coded, "N_Neutral")
    assert "Text of a." in coded.client("admin").get(coded.url("recode_worklist")).text
    assert take_sentences(coded.actor("coder")) == [coded.id("a")]
    coded.code("a", "P_Neutral")
    assert [len(Pool(coded.corpus, name)) for name in ("coder", "coder2")] == [0, 1]
    assert listed(awaiting_recoding(coded.reading())) == ["a"]
    coded.code("a", "P_Neutral", by="coder2")
    assert listed(awaiting_recoding(coded.reading())) == []
    assert coded.see("a").standing.reference.name == "P_Neutral"


def test_undoing_a_recoding_brings_back_the_label_under_its_own_rule_version(coded):
    redefine(coded, "N_Neutral")
    coded.code("a", "N_Neutral")
    undo_label(coded.actor("coder"), sentence_id=coded.id("a"))
    assert coded.see("a").codings[0] == ("coder", "N_Neutral", 1)


def test_a_label_chosen_under_the_earlier_rule_is_refused(coded):
    earlier = coded.actor("coder", seen_entry=coded.corpus.head)
    redefine(coded, "N_Neutral")
    with pytest.raises(Conflict, match="version 2"):
        code_sentence(earlier, sentence_id=coded.id("a"), label="N_Neutral")


def test_an_imported_reference_with_a_redefined_label_goes_to_an_adjudicator(desk):
    redefine(desk, "N_Neutral")
    assert listed(awaiting_recoding(desk.reading())) == ["tp-one", "fp-both", "fn"]
    assert take_sentences(desk.actor("coder")) == [desk.id("tp-one"), desk.id("fn")]
    assert "fp-both" in listed(awaiting_reconciliation(desk.reading()))
    reconcile_sentence(
        desk.actor("adjudicator"), sentence_id=desk.id("fp-both"), label="N_Neutral", reason="Still."
    )
    assert listed(awaiting_recoding(desk.reading())) == ["tp-one", "fn"]


def test_the_adjudicator_is_told_that_the_reference_s_meaning_has_changed(db):
    desk = Desk.with_small_corpus([record("a", "Negative Positive", "N_Neutral")])
    redefine(desk, "N_Neutral")
    page = desk.client("adjudicator").get(desk.url("reconcile", desk.id("a")))
    assert page.text.count("its meaning has changed since") == 1


def test_a_label_whose_meaning_changed_stops_counting_like_a_retired_one(desk):
    before = desk.corpus.head
    redefine(desk, "N_Neutral")
    left_out = confusion(desk.reading()).excluded_by
    assert (desk.cells(), left_out) == ((1, 1, 0, 1), {"recode": 3, "no_reference": 1})
    assert desk.cells(as_of=before) == (2, 2, 1, 1)
    assert desk.api("auditor", "sentences/fp-both").json()["reference"] == "N_Neutral (to recode)"


@pytest.mark.parametrize("undoers", [("coder", "coder2"), ("coder2", "coder")])
def test_undoing_a_recoding_brings_back_the_reference(desk, undoers):
    desk.add([record("x", "N_Neutral N_Neutral", "N_Neutral")])
    redefine(desk, "N_Neutral")
    before = desk.see("x").standing.state
    for coder in ("coder", "coder2"):
        desk.code("x", "P_Neutral", by=coder)
    assert desk.see("x").standing.reference.name == "P_Neutral"
    for coder in undoers:
        undo_label(desk.actor(coder), sentence_id=desk.id("x"))
    assert desk.see("x").standing.state == before
    assert desk.faults() == []


def test_coders_whom_a_merge_makes_unanimous_set_the_reference(db):
    rows = [record(name, "Negative M_Negative") for name in "ab"] + [record("c", "Negative Positive")]
    desk = Desk.with_small_corpus(rows, has_references=False)
    proposal = propose_rule(desk.corpus, draft_with(desk, drop={"M_Negative": "Negative"}))
    foreseen = preview_rule(proposal.before, proposal.after, None)
    entry = revise(desk, drop={"M_Negative": "Negative"})
    assert listed(awaiting_reconciliation(desk.reading())) == ["c"]
    assert desk.cells() == foreseen.after.confusion.table.cells == (2, 0, 0, 0)
    assert entry.facts["references_agreed"] == foreseen.moved[0][1]["agreed"] == 2
    assert desk.cells(as_of=entry.number - 1) == (0, 0, 0, 0)
    assert timeline(desk.see("a"))[-1].brought[0].reference == "Negative"
    desk.add([record("a", "Negative M_Negative Positive")], has_references=False)
    assert desk.see("a").standing.reference is None, "a third coder's file unmakes it like any agreement"
    assert desk.faults() == []


def test_asking_for_fewer_coders_gives_a_reference_to_those_who_agree(db):
    desk = Desk.with_small_corpus([record("a"), record("b", "Negative Positive")], has_references=False)
    set_coders_per_sentence(desk.actor("admin"), coders=3)
    for coder in ("coder", "coder2"):
        desk.code("a", "Negative", by=coder)
    set_coders_per_sentence(desk.actor("admin"), coders=2)
    assert listed(awaiting_reconciliation(desk.reading())) == ["b"]
    assert desk.see("a").standing.reference.name == "Negative"
    assert desk.faults() == []
