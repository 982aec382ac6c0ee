import json

import pytest

from annotations.formats.sources.labels import preview
from annotations.formats.sources.mapping import ColumnMapping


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


@pytest.mark.parametrize(
    "header, coders",
    [
        ("coder1,coder1_label,coder2,coder2_label", ["coder1_label", "coder2_label"]),
        ("coder1,coder1_sure,Coder 12,Coder 12 komentar", ["coder1", "Coder 12"]),
    ],
)
def test_a_coder_with_two_columns_does_not_become_two_coders(previewed, header, coders):
    guessed = previewed(f"text,{header}\nt,a,b,c,d\n")
    assert (guessed.mapping.coders, len(guessed.doubts)) == (coders, 1)


def test_coders_named_after_people_are_noticed_among_sixty_labels(previewed):
    rows = "".join(f"t{n},{n % 60},{n % 59},{n % 60}\n" for n in range(120))
    assert previewed("text,ana,ivo,final\n" + rows).mapping.coders == ["ana", "ivo"]


@pytest.mark.parametrize("share", [250, 2500])
def test_coders_whose_share_starts_further_down_are_proposed_too(previewed, share):
    content = "text,ana,ivo,eva,mia\n" + "t,x,x,,\n" * share + "t,,,x,x\n" * share
    assert previewed(content).mapping.coders == ["ana", "ivo", "eva", "mia"]


def test_a_final_label_under_an_unusual_name_is_not_dropped_without_asking(previewed):
    content = "text,coder1,coder2,dogovor,party\na,x,y,y,HDZ\n"
    assert "seem to hold labels: dogovor." in previewed(content).doubts[0].describe()
    assert previewed(content, reference="").doubts == previewed(content, reference="dogovor").doubts == []
