"""Anonymous exports, and the archive for a data repository."""

import csv
import io
import json
import zipfile

import pytest
from django.core.management import CommandError

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of, read_rule_file
from annotations.formats.dataset import Record
from annotations.queries.corpora.pseudonyms import pseudonym
from tests.builders.questions import add_answers, answer
from tests.desk import Desk, command

NAMES = [f"{letter}name" for letter in "abcdefghijkl"]
ATTRIBUTES = (("checked_by", "Bname@example.org"), ("note", "I was unsure"))


@pytest.fixture
def desk(db):
    def said(*labels):
        pairs = tuple((name, labels[number % 2]) for number, name in enumerate(NAMES))
        return [Record("a", "Text a", attributes=ATTRIBUTES, labels=pairs), Record("b", "Text b")]

    desk = Desk()
    add_answers(desk, tone=said("calm", "cross"), reply=said("yes", "no"))
    desk.seat_the_cast()
    answer(desk, "b", by="coder2", tone="calm", reply="no")
    return desk


@pytest.fixture
def export(desk, tmp_path):
    def export(name, *flags):
        command("export_labels", "desk", "-o", tmp_path / name, *flags)
        return tmp_path / name

    return export


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_a_coder_has_one_pseudonym_in_every_question_and_form(desk, export):
    wide, long = export("w.csv", "--anonymous"), export("l.csv", "--anonymous", "--long")
    for secret in (*NAMES, "coder2", "example.org", "unsure"):
        assert secret not in wide.read_text("utf-8") + long.read_text("utf-8")
    given = {(row["record_id"], row["question"], row["coder"]): row["label"] for row in rows_of(long)}
    by_id = {row["record_id"]: row for row in rows_of(wide)}
    for (record_id, question, coder), label in given.items():
        assert not coder or by_id[record_id][f"{question}/coder:{coder}"] == label
    second = pseudonym(desk.corpus, "bname")
    assert (given["a", "tone", second], given["a", "reply", second]) == ("cross", "no")


def test_neither_order_nor_a_guess_tells_who_is_who(desk, export, settings):
    order = [row["coder"] for row in rows_of(export("l.csv", "--anonymous", "--long"))[: len(NAMES)]]
    assert order == sorted(order) != [pseudonym(desk.corpus, name) for name in NAMES]
    settings.SECRET_KEY = "another"
    assert pseudonym(desk.corpus, "aname") not in order


def test_an_attribute_that_is_kept_names_no_coder(desk, export):
    row = rows_of(export("w.csv", "--anonymous", "--keep", "checked_by"))[0]
    assert row["attribute:checked_by"] == f"{pseudonym(desk.corpus, 'bname')}@example.org"
    assert "attribute:note" not in row


def test_an_anonymous_export_adds_no_coders_to_its_own_corpus(export):
    assert "Nothing to add" in command("import_labels", export("w.csv", "--anonymous"), "--corpus", "desk")


def test_pseudonyms_from_elsewhere_give_no_coder_a_second_vote(export, tmp_path):
    anonymous = export("anonymous.csv", "--anonymous")
    command("import_labels", export("named.csv"), "--corpus", "copy")
    with pytest.raises(CommandError, match="would then vote twice"):
        command("import_labels", anonymous, "--corpus", "copy")

    (tmp_path / "others.csv").write_bytes(anonymous.read_bytes().replace(b":coder-", b":guest-"))
    assert "Coder labels: 26." in command("import_labels", tmp_path / "others.csv", "--corpus", "copy")
    command("import_labels", anonymous, "--corpus", "released")
    assert "Nothing to add" in command("import_labels", anonymous, "--corpus", "released")


def test_a_release_describes_itself_and_imports_again(desk, export, tmp_path):
    with pytest.raises(CommandError, match="Add --licence and --credit"):
        export("r.zip")
    path = export("r.zip", "--licence", "CC BY 4.0", "--credit", "The desk", "--about", "Complaints.")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path)
        assert not any(b"aname" in archive.read(name) for name in archive.namelist())
    for part in ("CC BY 4.0", "The desk", "Complaints.", "Sentences: 2", "Coders: 13", "**furious**"):
        assert part in (tmp_path / "README.md").read_text("utf-8")
    assert draft_of(read_rule_file(tmp_path / "codebook.json")) == draft_of(desk.corpus.rule.codebook)
    command("import_labels", path, "--corpus", "again")
    before, after = (json.loads(command("agreement", name, "--json"))["labels"] for name in ("desk", "again"))
    assert after["alpha"] == pytest.approx(before["alpha"])
    command("export_labels", "again", "-o", tmp_path / "again.zip")
    assert b"CC BY 4.0" in zipfile.ZipFile(tmp_path / "again.zip").read("README.md")


def test_the_page_asks_for_what_the_corpus_does_not_know(desk):
    client, url = desk.client("admin"), desk.url("release")
    assert set(client.post(url, {"coders": "anonymous"}).context["form"].errors) == {"licence", "credit"}
    response = client.post(url, {"coders": "anonymous", "licence": "CC0", "credit": "The desk"})
    table = zipfile.ZipFile(io.BytesIO(response.getvalue())).read("data.csv")
    assert b"Text a" in table
    assert (
        b"aname" not in table + client.get(desk.url("export_labels", "csv"), {"anonymous": "yes"}).getvalue()
    )


def test_parlasent_s_licence_and_credit_are_known(db, parlasent_dir, tmp_path):
    command("import_parlasent", parlasent_dir / "ParlaSent_BCS.jsonl")
    command("export_labels", "parlasent-hr", "-o", tmp_path / "r.zip")
    description = zipfile.ZipFile(tmp_path / "r.zip").read("README.md").decode()
    assert "CC BY-SA 4.0" in description
    assert "Mochtak" in description


@pytest.mark.parametrize("form", ["--long", "--no-long"])
@pytest.mark.parametrize("names", [("tone", "about", "answer"), ("reply", "about", "tone")])
def test_an_export_follows_questions_that_were_renamed_since(desk, export, form, names):
    path, draft = export("old.csv", form), draft_of(desk.corpus.rule.codebook)
    for question, name in zip(draft["questions"], names, strict=True):
        question["name"] = name
    draft["questions"][1]["when"]["question"] = names[0]
    publish_rule(desk.actor("admin"), draft=draft, reason="Clearer names.")
    assert "Nothing to add" in command("import_labels", path, "--corpus", "desk")
    assert tuple(each.name for each in desk.corpus.rule.codebook.questions) == names


def test_an_export_does_not_bring_back_a_retired_question(desk, export):
    path, draft = export("old.csv"), draft_of(desk.corpus.rule.codebook)
    draft["retired_questions"] = [draft["questions"].pop()["name"]]
    publish_rule(desk.actor("admin"), draft=draft, reason="Not needed.")
    with pytest.raises(CommandError, match="“reply” has been retired"):
        command("import_labels", path, "--corpus", "desk")
