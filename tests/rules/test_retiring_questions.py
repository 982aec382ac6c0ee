"""What a retired question leaves behind says that it is retired."""

import pytest
from django.core.management import CommandError

from annotations.actions.disputes.objections import file_objection
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.models import ModelVersion
from annotations.queries.rules.proposals import propose_rule
from tests.builders.forms import Form
from tests.builders.questions import add_answers
from tests.builders.spot_checks import draw
from tests.desk import Desk, command, record
from tests.pages import visit, words


@pytest.fixture
def desk(db):
    desk = Desk()
    add_answers(
        desk,
        has_references=True,
        tone=[record("a", "calm calm", "calm")],
        reply=[record("a", "yes yes", "yes")],
    )
    desk.seat_the_cast()
    return desk


def without(desk, *names):
    draft = draft_of(desk.corpus.rule.codebook)
    asked = [each for each in draft["questions"] if each["name"] not in names]
    return draft | {"questions": asked, "retired_questions": list(names)}


def retire(desk, *names):
    publish_rule(desk.actor(), draft=without(desk, *names), reason="Not needed.")


def editor(desk):
    return Form(desk.client("admin").get(desk.url("new_rule")))


def test_a_model_is_shown_as_of_the_last_entry_that_asked_its_question(desk, tmp_path):
    (file := tmp_path / "llm.csv").write_text("record_id,label\na,yes\n")
    command("import_predictions", file, "--corpus", "desk", "--model", "llm", "--question", "reply")
    last = desk.corpus.head
    retire(desk, "reply")
    client = desk.client("admin")
    page = client.get(desk.url("model", ModelVersion.objects.get().pk))

    assert f"retired from the coding rule. These figures are as of entry {last}." in words(page)
    assert "Import a new version" not in page.text
    links = [part.partition('"')[0].replace("&amp;", "&") for part in page.text.split('href="')]
    counts = [link for link in links if "/sentences/?" in link]
    assert {client.get(link).status_code for link in counts} == {200}
    assert "retired" in words(visit(desk, "models"))
    with pytest.raises(CommandError, match="retired"):
        command("lock_evaluation", "desk", "--model", "llm", "--reason", "Chosen.")


def test_the_preview_names_unfinished_work_and_the_check_can_only_be_closed(desk):
    draw(desk)
    file_objection(desk.actor("reviewer"), sentence_id=desk.id("a"), label="cross", justification="Sharp.")
    preview = editor(desk).on_question("retire", "about").on_question("retire", "tone").press("preview").html
    assert "Spot check 1 is unfinished" in preview
    assert "Objections on “tone” that still wait, though no outcome will change a figure: 1." in preview

    retire(desk, "tone", "about")
    page = words(desk.client("admin").get(desk.url("spot_check", 1)))
    assert "can only be closed" in page
    assert "Waiting for coders" not in page and "still being coded" not in page


def test_the_preview_says_which_export_still_holds_the_answers(desk, tmp_path):
    last = desk.corpus.head
    assert propose_rule(desk.corpus, without(desk, "reply")).retirement_notes == [
        f"Exports will leave out “reply”. One as of entry {last} still holds its answers."
    ]
    retire(desk, "reply")
    command("export_labels", "desk", "--as-of", last, "--output", tmp_path / "then.csv")
    assert "reply" in (tmp_path / "then.csv").read_text().splitlines()[0]
