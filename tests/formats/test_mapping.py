import json

import pytest

from annotations.formats.labels import preview
from annotations.formats.mapping import ColumnMapping


@pytest.fixture
def previewed(tmp_path):
    def previewed(content, encoding="utf-8", **mapping):
        (tmp_path / "upload").write_text(content, encoding)
        return preview(tmp_path / "upload", name="upload", mapping=ColumnMapping(**mapping))

    return previewed


def test_columns_are_proposed_by_their_names(previewed):
    mapping = previewed("Record ID,Sentence,Doc,Coder 1,coder_2,coder_notes,Label\n1,a,d,x,y,,x\n").mapping
    assert (mapping.id, mapping.text, mapping.document) == ("Record ID", "Sentence", "Doc")
    assert (mapping.coders, mapping.reference, mapping.split) == (["Coder 1", "coder_2"], "Label", "")


def test_a_coder_column_beside_a_label_column_means_a_long_table(previewed):
    mapping = previewed("text,annotator_id,label\na,7,x\n").mapping
    assert (mapping.coder, mapping.label, mapping.coders, mapping.reference) == (
        "annotator_id",
        "label",
        [],
        "",
    )


def test_coders_named_after_people_are_a_guess_until_chosen(previewed):
    content = "text,ana,ivo,party\na,x,y,HDZ\nb,y,y,SDP\n"
    guessed = previewed(content)
    assert (guessed.mapping.coders, len(guessed.doubts)) == (["ana", "ivo"], 1)
    assert previewed(content, coders=["ana"]).doubts == []


def test_an_empty_choice_overrides_the_proposal(previewed):
    mapping = previewed("id,text,coder1\n1,a,x\n", id="", coders=[]).mapping
    assert (mapping.id, mapping.coders) == ("", [])


def test_the_preview_shows_the_first_rows_decoded(previewed):
    shown = previewed("text\n" + "Građani će još čekati.\n" * 50, "cp1250")
    assert (shown.encoding, shown.rows) == ("Windows-1250", [["Građani će još čekati."]] * 10)


def test_a_mapping_survives_being_stored_as_json():
    mapping = ColumnMapping(text="a", coders=["b"], missing=["x"], make_split=True)
    assert ColumnMapping.from_json(json.loads(json.dumps(mapping.to_json()))) == mapping
