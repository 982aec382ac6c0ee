import pytest

from annotations.formats.sources.predictions import read_predictions
from annotations.problems import BadFile


def read(folder, content):
    (folder / "upload").write_text(content)
    return read_predictions(folder / "upload", name="upload", model="m")


def test_real_scores_and_real_group_names_are_told_apart(parlasent_dir):
    scores, names = (
        read_predictions(parlasent_dir / "predictions" / name, name=name, model="m")
        for name in ("char-ngram-scores.csv", "gpt-4o.csv")
    )
    assert (scores.kind, sum(value == 0.6 for _, value, _ in scores.rows)) == ("score", 21)
    assert (names.kind, len(names.rows), names.rows[0]) == ("name", 1336, ("test-0002", "Neutral", 2))


def test_decimal_commas_and_percentages_are_read_and_a_blank_is_absent(tmp_path):
    rows = read(tmp_path, "Record ID;Score\n007;0,6\nb;\nc;57,1%\nd;1E-3\ne;0\n").rows
    assert rows == [("007", 0.6, 2), ("c", 0.571, 4), ("d", 0.001, 5), ("e", 0, 6)]


def test_numbers_in_a_label_column_are_names(tmp_path):
    assert read(tmp_path, "id,label\na,1\nb,-1\n").rows == [("a", "1", 2), ("b", "-1", 3)]


def test_bad_scores_and_repeated_ids_are_listed_by_line(tmp_path):
    with pytest.raises(BadFile) as refused:
        read(tmp_path, "id,score\na,1.2\nb,inf\nc,0.5\nc,0.5\nd,-0.1\n")
    places = [(problem.line, problem.column) for problem in refused.value.problems]
    assert places == [(2, "score"), (3, "score"), (5, "id"), (6, "score")]


def test_ids_that_all_became_floats_are_whole_again(tmp_path):
    assert read(tmp_path, "id,score\n10.0,1\n200.0,0\n").rows == [("10", 1, 2), ("200", 0, 3)]


def test_a_column_without_predictions_is_named(tmp_path):
    with pytest.raises(BadFile, match="column “score”: The column is empty"):
        read(tmp_path, "id,score\na,\nb,NA\n")


def test_a_score_beside_a_label_is_marked_as_ambiguous_unless_its_name_says_whose_it_is(tmp_path):
    assert read(tmp_path, "id,label,score\na,Positive,0.99\n").score_is_ambiguous
    assert not read(tmp_path, "id,label,target_score\na,Positive,0.99\n").score_is_ambiguous
