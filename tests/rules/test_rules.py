import pytest

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.models import CoderLabel, Reference
from annotations.queries.figures.confusion import confusion
from annotations.queries.rules.proposals import propose_rule
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.builders.versions import draft_with, revise


def test_a_renamed_label_keeps_its_work(desk):
    revise(desk, edit={"Negative": {"name": "Hostile"}})
    assert desk.cells() == (2, 2, 1, 1)
    assert desk.see("tp-both").standing.reference.name == "Hostile"
    assert desk.reading().vote_labels == "Hostile, M_Negative"
    assert (desk.corpus.rule.version, desk.corpus.policy.version, desk.faults()) == (2, 1, [])


def test_a_merge_rewrites_no_label(desk):
    def stored():
        return [list(kind.objects.order_by("id").values()) for kind in (CoderLabel, Reference)]

    before = stored()
    revise(desk, drop={"M_Negative": "Negative"})
    assert desk.see("fn").standing.reference.name == "Negative"
    assert (stored(), desk.cells()) == (before, (2, 2, 1, 1))


def test_a_retired_label_is_left_out_and_counted(desk):
    revise(desk, drop={"N_Neutral": None})
    assert desk.cells() == (1, 1, 0, 1)
    assert confusion(desk.reading()).excluded_by == {"recode": 3, "no_reference": 1}


def test_an_earlier_merge_follows_its_heir(desk):
    revise(desk, drop={"P_Neutral": "M_Positive"})
    revise(desk, drop={"M_Positive": "Positive"})
    assert desk.reading().question.read("P_Neutral").name == "Positive"
    revise(desk, drop={"Positive": None})
    assert desk.reading().question.read("P_Neutral") is None


def test_a_meaning_change_survives_a_merge_without_spreading_to_the_heir(desk):
    revise(desk, drop={"P_Neutral": "M_Positive"})
    revise(desk, edit={"M_Positive": {"meaning_changed": True}})
    revise(desk, drop={"M_Positive": "Positive"})
    needs_recoding = desk.reading().question.needs_recoding
    assert needs_recoding("P_Neutral", 1) and needs_recoding("M_Positive", 2)
    assert not needs_recoding("M_Positive", 3) and not needs_recoding("Positive", 1)


def test_a_new_label_with_an_old_name_does_not_inherit_its_work(desk):
    revise(desk, drop={"Positive": None}, edit={"Negative": {"name": "Hostile"}}, add=["Negative"])
    revise(desk, add=["Positive"])
    question = desk.reading().question
    assert question.read("Positive") is None
    assert question.read("Negative").name == "Hostile"
    assert {question.find(name).key for name in ("Positive", "Negative")} == {"Positive~2", "Negative~2"}


def test_labels_without_keys_are_matched_by_name(desk):
    draft = draft_with(desk, edit={"Positive": {"definition": "Glad."}})
    for label in draft["labels"]:
        del label["key"]
    publish_rule(desk.actor("admin"), draft=draft, reason="Shorter.")
    assert (desk.cells(), desk.reading().question.retired) == ((2, 2, 1, 1), {})


@pytest.mark.parametrize(
    "drop", [{"M_Negative": "N_Neutral"}, {"N_Neutral": "M_Negative"}], ids=["vote dropped", "vote kept"]
)
def test_a_merge_across_the_vote_boundary_needs_a_choice_of_votes(desk, drop):
    with pytest.raises(Invalid, match="N_Neutral does not count as a vote"):
        revise(desk, drop=drop)
    entry = revise(desk, drop=drop, votes=["Negative"])
    assert (entry.rule_version, entry.policy_version, desk.reading().vote_labels) == (2, 2, "Negative")
    assert desk.cells(as_of=entry.number - 1) == (2, 2, 1, 1)
    assert desk.faults() == []


def test_the_last_vote_label_cannot_go_without_a_choice_of_votes(desk):
    changes = {"drop": {"Negative": None, "M_Negative": None}, "target": ["N_Neutral"]}
    for votes in (None, []):
        with pytest.raises(Invalid, match="Choose the labels that count as a vote"):
            revise(desk, **changes, votes=votes)
    revise(desk, **changes, votes=["N_Neutral"])
    assert desk.reading().vote_labels == "N_Neutral"


def test_a_new_target_leaves_the_votes_and_says_so(desk):
    assert "votes do not" in propose_rule(desk.corpus, draft_with(desk, target=["Negative"])).target_note
    assert not propose_rule(desk.corpus, draft_with(desk, drop={"M_Negative": "Negative"})).target_note
    revise(desk, target=["Negative"])
    assert (desk.reading().vote_labels, desk.cells()) == ("Negative, M_Negative", (1, 3, 0, 2))


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda draft: None, "Nothing differs"),
        (lambda draft: draft["labels"].pop(), "left out: Positive"),
        (lambda draft: draft.update(dropped={"Positive": None}), "both kept and dropped"),
        (lambda draft: draft.update(dropped={"Positive": "Joy"}), "not a label of the new version"),
        (lambda draft: draft.update(dropped={"Joy": None}), "no such label"),
        (lambda draft: draft.update(dropped=["Positive"]), "maps each dropped label"),
        (lambda draft: draft["labels"].append({"name": "Joy", "key": "Joy"}), "No label in force"),
        (lambda draft: draft["labels"].append({"name": "positive"}), "same name"),
        (lambda draft: draft["labels"][0].update(meaning_changed="no"), "true or false"),
        (lambda draft: draft.update(instructions="\ud800"), "A rule file holds"),
    ],
)
def test_an_unsound_draft_is_refused_with_its_cause(desk, spoil, said):
    draft = draft_of(desk.corpus.rule.codebook)
    spoil(draft)
    with pytest.raises(Invalid, match=said):
        publish_rule(desk.actor("admin"), draft=draft, reason="Why not.")


def test_publishing_takes_an_admin_a_reason_and_a_current_view(desk):
    draft, seen = draft_with(desk, add=["Ironic"]), desk.corpus.head
    with pytest.raises(NotAllowed):
        publish_rule(desk.actor("adjudicator"), draft=draft, reason="Needed.")
    with pytest.raises(Invalid, match="needs a reason"):
        publish_rule(desk.actor("admin"), draft=draft, reason=" ")
    revise(desk, add=["Unclear"])
    with pytest.raises(Conflict):
        publish_rule(desk.actor("admin", seen_entry=seen), draft=draft, reason="Needed.")
