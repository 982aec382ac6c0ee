import pytest

from annotations.actions.rules.policies import publish_policy
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound

STRICTER = {
    "votes": ["Negative", "M_Negative"],
    "min_coders": 2,
    "threshold": 1,
    "model": "",
    "purpose": "Review before the summary.",
    "reason": "The queue is too long.",
}


def test_a_new_policy_routes_from_its_entry_on(desk):
    entry = publish_policy(desk.actor("admin"), **STRICTER)
    assert (desk.cells(), desk.cells(as_of=entry.number - 1)) == ((1, 1, 2, 2), (2, 2, 1, 1))
    assert (entry.policy_version, desk.faults()) == (2, [])


@pytest.mark.parametrize(
    "unsound",
    [
        {"votes": []},
        {"votes": ["Joy"]},
        {"min_coders": 0},
        {"threshold": 1.5},
        {"threshold": float("nan")},
        {"model": "unknown"},
        {"purpose": ""},
        {"reason": ""},
    ],
    ids=str,
)
def test_an_unsound_policy_is_refused(desk, unsound):
    with pytest.raises((Invalid, NotFound)):
        publish_policy(desk.actor("admin"), **STRICTER | unsound)
    assert desk.corpus.policy.version == 1


def test_publishing_takes_an_admin_a_change_and_a_current_view(desk):
    seen = desk.corpus.head
    with pytest.raises(NotAllowed):
        publish_policy(desk.actor("reviewer"), **STRICTER)
    publish_policy(desk.actor("admin"), **STRICTER)
    with pytest.raises(Invalid, match="Nothing differs"):
        publish_policy(desk.actor("admin"), **STRICTER)
    with pytest.raises(Conflict):
        publish_policy(desk.actor("admin", seen_entry=seen), **STRICTER | {"threshold": 0.7})
