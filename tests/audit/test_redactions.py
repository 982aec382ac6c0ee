import pytest

from annotations.actions.audit.redactions import redact_text
from annotations.actions.rules.policies import publish_policy
from annotations.models import Remark
from annotations.queries.audit.earlier_export import faults_against
from annotations.queries.audit.entries import trail_csv
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound

PRIVATE = "The speaker is ill."


@pytest.fixture
def number(desk):
    """Of an entry whose text has to go."""
    desk.object("fn", "Positive", text=PRIVATE)
    return desk.corpus.head


def redact(desk, number, by="admin", reason="Health data."):
    return redact_text(desk.actor(by), number=number, reason=reason)


def test_text_and_salt_go_and_the_trail_verifies_against_exports_from_before_and_after(
    desk, number, tmp_path
):
    before, after = tmp_path / "before.csv", tmp_path / "after.csv"
    before.write_bytes(b"".join(trail_csv(desk.corpus)))
    entry = redact(desk, number)
    after.write_bytes(b"".join(trail_csv(desk.corpus)))
    assert (entry.action, entry.facts, entry.record_id) == ("text_redacted", {"entry": number}, "fn")
    assert Remark.objects.values_list("text", "salt").get(redacted_by=entry.number) == ("", "")
    assert PRIVATE in before.read_text("utf-8") and PRIVATE not in after.read_text("utf-8")
    assert [*desk.faults(), *faults_against(desk.corpus, before), *faults_against(desk.corpus, after)] == []


def test_one_redaction_takes_a_purpose_out_of_every_policy_version_that_has_it(desk):
    settings = {"votes": ["Negative"], "min_coders": 2, "model": None, "purpose": PRIVATE, "reason": "Load."}
    publish_policy(desk.actor("admin"), threshold=0.6, **settings)
    stated = desk.corpus.head
    publish_policy(desk.actor("admin"), threshold=0.7, **settings)
    auditor = desk.client("auditor")
    assert auditor.get(desk.url("policies")).text.count(PRIVATE) == 2
    redact(desk, stated)
    assert not any(PRIVATE in auditor.get(desk.url(page)).text for page in ("policies", "trail", "report"))
    assert (desk.corpus.policy.purpose, desk.faults()) == ("", [])


def test_a_redaction_s_own_reason_can_be_redacted(desk, number):
    redact(desk, redact(desk, number).number, reason="It said too much.")
    assert (Remark.objects.filter(text="").count(), desk.faults()) == (2, [])


@pytest.mark.parametrize(
    ("options", "refusal"),
    [({"by": "both"}, NotAllowed), ({"reason": " "}, Invalid), ({"reason": f"It said “{PRIVATE}”"}, Invalid)],
)
def test_it_takes_an_admin_and_a_reason_that_does_not_repeat_the_text(desk, number, options, refusal):
    with pytest.raises(refusal):
        redact(desk, number, **options)
    assert Remark.objects.filter(text=PRIVATE).count() == 1


def test_there_has_to_be_text_left_to_redact(desk, number):
    for without_text in (number - 1, number + 1):
        with pytest.raises(NotFound):
            redact(desk, without_text)
    redact(desk, number)
    with pytest.raises(Conflict, match="already redacted"):
        redact(desk, number)


def test_no_page_shows_redacted_text(desk, number):
    admin, case = desk.client("admin"), Remark.objects.get(text=PRIVATE).entry.objection
    pages = [desk.url("trail"), desk.url("objection", case), desk.url("sentence", desk.id("fn"))]
    assert desk.url("redact", number) in admin.get(pages[0]).text
    assert desk.url("redact", number) not in desk.client("auditor").get(pages[0]).text
    assert all(PRIVATE in admin.get(url).text for url in [*pages, desk.url("redact", number)])
    assert admin.post(desk.url("redact", number), {"text": "Health data."}).status_code == 302
    assert not any(PRIVATE in admin.get(url).text for url in [*pages, desk.url("redact", number)])
