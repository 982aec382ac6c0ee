"""What the migrations make of what a release stored."""

import json
import shutil

import pytest

from tests.installation import ROOT, Installation


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    home = tmp_path_factory.mktemp("upgraded")
    shutil.copy(ROOT / "tests/releases/0.1.0-disputes/prigovor.sqlite3", home)
    installation = Installation(home)
    installation.run("migrate")
    return lambda code: installation.run("shell", "--verbosity", "0", "--command", code).stdout.split()


def test_a_withdrawn_objection_is_no_review(upgraded):
    code = (
        "print(*(s.record_id for s in Sentence.objects.order_by('id') if s.summaries.get().state.reviewed))"
    )
    reviewed = [name for name in upgraded(code) if not name.startswith("sample")]
    assert reviewed == ["then-confirmed", "confirmed-first", "reversed"]


def test_whoever_issued_a_link_is_a_party_to_its_waiting_case(upgraded):
    code = "print(*User.objects.filter(id__in=Objection.objects.get(notice__isnull=False).parties))"
    assert upgraded(code) == ["admin"]


def test_labels_whose_meaning_changed_stop_counting_from_an_entry_that_says_so(tmp_path):
    shutil.copy(ROOT / "tests/releases/0.1.0/prigovor.sqlite3", tmp_path)
    now = json.loads(Installation(tmp_path).run("confusion", "sample", "--json").stdout)
    assert (now["entry"], now["rule_version"], now["excluded_by"]) == (37, 3, {"recode": 11})


def test_a_record_id_is_found_by_its_index(upgraded):
    code = "print(Sentence.objects.filter(corpus=1, id__lte=100, record_id='x').values('id').explain())"
    assert "record_id=?)" in upgraded(code)
