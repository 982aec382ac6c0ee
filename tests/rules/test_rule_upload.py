import orjson
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.codebook.drafts import draft_of
from annotations.codebook.revision import revised
from tests.builders.forms import Form


def load(desk, content, editor=None, **typed):
    editor = editor or Form(desk.client("admin").get(desk.url("new_rule")))
    file = SimpleUploadedFile("rule.json", content if isinstance(content, bytes) else orjson.dumps(content))
    return editor.press("load", rule_file=file, **typed)


def publish_from_editor(desk, written):
    """Also checks that the editor loses nothing that the file says."""
    rule = desk.corpus.rule
    preview = load(desk, written)
    assert "publish" in preview.buttons and desk.corpus.rule == rule
    preview.press("edit").press("preview").press("publish", text="From the file.")
    assert desk.corpus.rule.codebook == revised(rule.codebook, written, version=rule.version + 1)


def test_loaded_files_change_labels_then_add_and_retire_questions(desk):
    first = draft_of(desk.corpus.rule.codebook)
    hostile, mixed, neutral, *_dropped = first["labels"]
    labels = [mixed, hostile | {"name": "Hostile"}, neutral | {"meaning_changed": True}, {"name": "Warm"}]
    dropped = {"P_Neutral": None, "M_Positive": "Warm", "Positive": "N_Neutral"}
    changes = {"labels": labels, "dropped": dropped, "target": ["M_Negative", "Hostile"]}
    publish_from_editor(desk, first | changes)

    tone = draft_of(desk.corpus.rule.codebook) | {"name": "tone", "key": 0}
    about = {"name": "about", "kind": "several", "labels": [{"name": "delay"}, {"name": "price"}]}
    when = {"question": "tone", "labels": ["Hostile"]}
    publish_from_editor(desk, {"questions": [tone, about | {"when": when}]})
    publish_from_editor(desk, {"questions": [tone], "retired_questions": ["about"]})


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"id,text", "cannot be read as JSON"),
        (b"\xff\xfe", "cannot be read as JSON"),
        ([1, 2], "A rule file holds"),
        ({"labels": [{"name": "Negative"}, {"name": "Positive"}]}, "These labels are left out"),
    ],
)
def test_a_wrong_file_keeps_the_draft_and_the_right_one_can_follow(desk, content, said):
    refused = load(desk, content, instructions="Mine.")
    assert (refused.response.status_code, refused["instructions"]) == (422, ["Mine."])
    assert said in refused.html
    right = draft_of(desk.corpus.rule.codebook) | {"instructions": "The file’s."}
    assert load(desk, right, refused).press("edit")["instructions"] == ["The file’s."]


def test_loading_needs_a_file(desk):
    editor = Form(desk.client("admin").get(desk.url("new_rule")))
    assert "Choose a rule file first." in editor.press("load").html
