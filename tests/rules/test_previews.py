import pytest

from annotations.queries.figures.confusion import confusion
from annotations.queries.rules.previews import preview_rule
from annotations.queries.rules.proposals import propose_rule
from tests.builders.versions import draft_with, revise


@pytest.mark.parametrize(
    ("changes", "votes", "moved"),
    [
        ({"edit": {"Negative": {"name": "Hostile"}}}, None, {}),
        ({"drop": {"M_Negative": "Negative"}}, None, {"any": 4, "merged": 4}),
        ({"drop": {"P_Neutral": None}}, None, {"any": 2, "recode": 2, "rerouted": 2}),
        ({"edit": {"Positive": {"meaning_changed": True}}}, None, {"any": 2, "recode": 2, "rerouted": 2}),
        ({"target": ["Negative"]}, None, {"any": 2, "retargeted": 2}),
        (
            {"drop": {"N_Neutral": "Negative"}},
            ["Negative", "M_Negative"],
            {"any": 3, "merged": 3, "rerouted": 1, "retargeted": 1},
        ),
    ],
)
def test_the_preview_of_a_rule_is_what_publishing_it_does(desk, changes, votes, moved):
    proposal = propose_rule(desk.corpus, draft_with(desk, **changes), votes)
    preview = preview_rule(proposal.before, proposal.after, None)
    revise(desk, **changes, votes=votes)
    published, foreseen = confusion(desk.reading()), preview.after.confusion
    assert (foreseen.table, foreseen.excluded_by) == (published.table, published.excluded_by)
    assert [effects for _question, effects in preview.moved] == ([moved] if moved else [])
