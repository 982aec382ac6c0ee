"""A second file, or the same one again, into a corpus that has changed since."""

from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

from annotations.actions.accounts.members import set_member
from annotations.actions.importing.parlasent import import_parlasent
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.queries.importing.leakage import leakage_of
from tests.desk import Desk, command
from tests.pages import unformatted

V1 = "id,text,coder1,coder2,final\n1,One.,bad,bad,bad\n2,Two.,good,,\n3,Three.,good,good,good\n"
WRONG = "id,text,coder1,coder2,final\n1,One.,good,good,good\n2,Two.,good,bad,bad\n3,Three.,good,good,good\n"
AGREED = "id,text,coder1,coder2\n1,One.,bad,bad\n2,Two.,good,bad\n3,Three.,good,good\n"
team = Desk("team")


@pytest.fixture
def bring(db, tmp_path):
    def bring(content, *flags):
        (tmp_path / "file.csv").write_text(content, encoding="utf-8")
        return command("import_labels", tmp_path / "file.csv", "--corpus", "team", "--target", "bad", *flags)

    return bring


def held(record_id):
    seen = team.see(record_id)
    return {coding.coder: coding.key for coding in seen.codings}, seen.standing.state.reference


def stale(record_id):
    seen, needs_recoding = team.see(record_id), team.reading().question.needs_recoding
    state = seen.standing.state
    given = [*seen.codings, ("reference", state.reference, state.reference_rule)]
    return [who for who, key, version in given if key and needs_recoding(key, version)]


def redefine_bad():
    draft = draft_of(team.reading().codebook)
    for label in draft["labels"]:
        if label["name"] == "bad":
            label |= {"definition": "Only open hostility.", "meaning_changed": True}
    publish_rule(team.actor(), draft=draft, reason="It was too wide.")


def export(tmp_path):
    command("export_labels", "team", "-o", tmp_path / "export.csv")
    return (tmp_path / "export.csv").read_text(encoding="utf-8-sig")


def test_the_first_file_again_puts_a_wrong_one_right(bring):
    bring(V1)
    first = [held(each) for each in "123"], team.cells()
    bring(WRONG)
    previewed, said = bring(V1, "--dry-run"), bring(V1)
    for output in (previewed, said):
        assert (
            "Coder labels: 0 added, 2 replaced, 1 removed. References: 0 added, 1 replaced, 1 removed."
            in output
        )
        assert ": rightly not sent 2 → 1." in output
    assert ([held(each) for each in "123"], team.cells(), team.faults()) == (*first, [])
    assert "Nothing to add" in bring(V1)


@pytest.mark.parametrize(
    "content",
    [
        "id,text,coder1,coder2\n1,One.,bad,x\n2,Two.,good,x\n",
        "id,text,coder,label\n1,One.,coder1,bad\n1,One.,coder2,x\n2,Two.,coder1,good\n",
    ],
)
def test_naming_a_value_as_missing_afterwards_removes_it(bring, content):
    bring(content)
    bring(content, "--missing", "x")
    assert (held("1"), team.faults()) == (({"coder1": "bad"}, ""), [])


@pytest.mark.parametrize(
    "content",
    [
        "id,text,coder3\n1,One.,bad\n",
        "id,text,coder,label\n1,One.,coder3,bad\n3,Three.,coder1,good\n",
        "id,text,coder1,coder2,coder3,final\n1,One.,,,bad,\n",
    ],
)
def test_a_file_that_says_nothing_of_a_coder_or_the_reference_removes_nothing(bring, content):
    bring(V1)
    bring(content)
    assert held("1") == ({"coder1": "bad", "coder2": "bad", "coder3": "bad"}, "bad")


def test_a_sheet_that_settles_only_the_disagreements_leaves_what_coders_agreed(bring):
    bring(AGREED)
    bring("id,text,final\n1,One.,\n2,Two.,bad\n")
    assert [held(each)[1] for each in "123"] == ["bad", "bad", "good"]


def test_an_empty_cell_removes_nothing_that_was_done_here(bring):
    bring(V1)
    team.seat_the_cast()
    team.code("2", "bad")
    team.decide(team.object("3", "bad"))
    bring(
        "id,text,coder,final\n1,One.,bad,bad\n2,Two.,,\n3,Three.,,\n",
        "--coders",
        "coder",
        "--same-person",
        "coder",
    )
    assert (held("2")[0]["coder"], held("3")[1], team.faults()) == ("bad", "bad", [])


def test_a_third_coder_who_unmakes_agreements_is_reported_as_such(bring):
    bring(AGREED)
    said = bring("id,text,coder3\n1,One.,good\n3,Three.,bad\n")
    assert "Coder labels: 2. References: 0 added, 0 replaced, 2 removed." in said
    bring("id,text,coder3\n1,One.,bad\n3,Three.,good\n")
    assert ([held(each)[1] for each in "123"], team.faults()) == (["bad", "", "good"], [])


def test_a_new_file_with_the_same_name_recodes_a_label_whose_meaning_changed(bring):
    bring(V1)
    redefine_bad()
    bring("id,text,coder1,final\n1,One.,bad,bad\n")
    assert (stale("1"), team.faults()) == (["coder2"], [])


def test_coders_who_agree_again_renew_their_reference(bring):
    bring(AGREED)
    redefine_bad()
    bring("id,text,coder1,coder2\n1,One.,bad,bad\n")
    assert (stale("1"), held("1")[1]) == ([], "bad")


def test_the_file_that_brought_a_label_and_an_old_export_recode_nothing(bring, tmp_path):
    bring(V1)
    old_export = export(tmp_path)
    redefine_bad()
    for content in (V1, V1.replace(",", ";"), old_export, export(tmp_path)):
        assert "Nothing to add" in bring(content)
    for content in (V1, old_export):
        bring(WRONG)
        bring(content)
        assert (held("1")[1], stale("1")) == ("bad", ["coder1", "coder2", "reference"])


def test_taking_the_mark_off_a_label_in_an_export_recodes_it(bring, tmp_path):
    bring(V1)
    redefine_bad()
    bring(export(tmp_path).replace("bad (to recode)", "bad", 1))
    assert stale("1") == ["coder2", "reference"]


def test_leakage_is_counted_across_files(bring):
    bring("id,text,document,split,final\n1,One.,d,train,bad\n2,Two.,d,train,good\n5,Five.,,train,good\n")
    assert leakage_of(team.reading()) is None
    test = "id,text,document,split,final\n3,One.,d,test,bad\n4,Two.,d,test,good\n6,Six.,,test,good\n"
    counts = "Documents in more than one split: 1. Identical texts in more than one split: 2."
    assert counts in bring(test, "--dry-run")
    assert counts in bring(test)
    team.seat_the_cast()
    for page in ("passport", "report_file"):
        assert counts in unformatted(team.client("auditor").get(team.url(page)).getvalue().decode())
    assert leakage_of(team.reading(2)) is None


def test_parlasents_files_one_after_the_other_leak_nothing_unsaid(db, parlasent_dir):
    train, test = (parlasent_dir / f"ParlaSent_BCS{part}.jsonl" for part in ("", "_test"))
    import_parlasent(None, [train], slug="team")
    assert "Documents in more than one split: 20." in command("import_parlasent", test, "--corpus", "team")
    import_parlasent(None, [test], slug="other")
    assert "train 1,090, validation 272, test 1,336" in command(
        "import_parlasent", train, "--corpus", "other"
    )
    assert leakage_of(Desk("other").reading()).documents == 0


class TestACoderNamedLikeAnAccount:
    FILE = "id,text,Ana\n1,One.,bad\n"

    @pytest.fixture(autouse=True)
    def _ana_has_coded(self, bring):
        bring(V1)
        set_member(team.actor(), name="ana", roles=["coder"])
        team.code("2", "good", by="ana")

    def test_is_asked_about(self, bring):
        with pytest.raises(CommandError, match=r"“Ana” is named like the account “ana”.*--same-person"):
            bring(self.FILE, "--coders", "Ana")
        assert len(held("1")[0]) == 2

    @pytest.mark.parametrize(
        ("flag", "name"), [("--same-person", "ana"), ("--other-person", "ana (imported)")]
    )
    def test_is_stored_as_answered_also_in_later_files(self, bring, flag, name):
        bring(self.FILE, "--coders", "Ana", flag, "Ana")
        bring("id,text,ana\n3,Three.,bad\n", "--coders", "ana")
        assert set(held("1")[0]) == set(held("3")[0]) == {"coder1", "coder2", name}

    def test_is_not_asked_about_in_the_corpuss_own_export(self, bring, tmp_path):
        assert "Nothing to add" in bring(export(tmp_path))
        bring(self.FILE, "--coders", "Ana", "--other-person", "Ana")
        assert "Nothing to add" in bring(export(tmp_path))

    def test_may_be_a_superuser(self, bring):
        User.objects.create_superuser("coder3")
        with pytest.raises(CommandError, match="named like the account"):
            bring("id,text,coder3\n1,One.,bad\n")


def test_labels_are_a_scale_when_the_command_says_so(bring):
    bring(V1, "--labels", "good,bad", "--kind", "scale")
    assert team.reading().question.is_scale


def test_known_texts_under_new_ids_are_counted_before_and_after(bring, tmp_path):
    def notes(content, *flags):
        (tmp_path / "next.csv").write_text(content)
        said = StringIO()
        arguments = (tmp_path / "next.csv", "--corpus", "team", *flags)
        call_command("import_labels", *arguments, stdout=StringIO(), stderr=said)
        return said.getvalue()

    bring("id,text,final\n001,One.,bad\n002,Two.,good\n")
    stripped = "id,text,final\n1,One.,bad\n2,Two.,good\n3,Three.,good\n"
    warning = "New sentences whose text the corpus already has under another id: 2."
    assert warning in notes(stripped, "--dry-run")
    assert warning in notes(stripped)
    assert "another id" not in notes("id,text,final\n4,Four.,bad\n5,Four.,good\n")
