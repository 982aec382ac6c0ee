"""Figures for ParlaSent and SentiMP-21 that other software computed or their authors published."""

from collections import Counter

import pandas as pd
import pytest

from annotations.stats.agreement import agreement
from annotations.stats.confusion import Table
from annotations.stats.multiclass import class_table
from annotations.stats.ratings import Ratings
from annotations.stats.thresholds import at_threshold, roc, sweep_scores

GROUP_OF = {
    "Negative": "Negative",
    "M_Negative": "Negative",
    "N_Neutral": "Neutral",
    "P_Neutral": "Neutral",
    "M_Positive": "Positive",
    "Positive": "Positive",
}
GROUPS = ["Negative", "Neutral", "Positive"]
CODERS = ["annotator1_raw", "annotator2_raw"]


@pytest.fixture
def croatian(parlasent_dir):
    return pd.read_csv(parlasent_dir / "parlament_oznake.csv")


@pytest.fixture
def validation(croatian):
    return croatian[croatian.derived_split == "provjera"]


def patterns_of(table):
    return Counter(tuple((i, x) for i, x in enumerate(row) if pd.notna(x)) for row in table.to_numpy())


def agreement_figures(table):
    patterns = patterns_of(table)
    labels, groups = (
        agreement(patterns, list(GROUP_OF)),
        agreement(Ratings.of(patterns).relabelled(GROUP_OF), GROUPS),
    )
    figures = (labels.percent, labels.kappa, labels.alpha, labels.ordinal_alpha, groups.kappa, groups.alpha)
    return [labels.n, *(round(figure.value, 4) for figure in figures)]


def sweep_of(scores, rows):
    return sweep_scores(zip(scores, rows.recorded_label == "Negative", [1] * len(rows), strict=True))


def test_agreement_on_the_croatian_validation_split(validation):
    assert agreement_figures(validation[CODERS]) == [272, 0.5699, 0.4501, 0.4475, 0.7936, 0.5471, 0.5462]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("BCS", [2600, 0.6200, 0.5053, 0.5016, 0.8068, 0.6391, 0.6388]),
        ("EN", [2600, 0.6596, 0.5445, 0.5435, 0.8305, 0.6572, 0.6562]),
    ],
)
def test_agreement_on_a_whole_parlasent_file(parlasent_dir, language, expected):
    rows = pd.read_json(parlasent_dir / f"ParlaSent_{language}.jsonl", lines=True)
    assert agreement_figures(rows[["annotator1", "annotator2"]]) == expected


def test_alpha_for_three_coders_with_gaps(multicoder_csv):
    rows = pd.read_csv(multicoder_csv, usecols=["label_1", "label_2", "label_3"], na_values="x")
    assert round(agreement(patterns_of(rows), [-1, 0, 1]).alpha.value, 4) == 0.6454


def test_the_tables_for_one_vote_and_for_both(validation):
    sweep = sweep_of(validation[CODERS].isin(["Negative", "M_Negative"]).mean(axis=1), validation)
    assert at_threshold(sweep, 0.5).table == Table(122, 16, 0, 134)
    assert at_threshold(sweep, 1).table == Table(100, 1, 22, 149)


def test_the_table_and_auc_of_a_model_with_scores_on_the_threshold(parlasent_dir, validation):
    rows = validation.merge(pd.read_csv(parlasent_dir / "predictions" / "char-ngram-scores.csv"))
    sweep = sweep_of(rows.score, rows)
    assert at_threshold(sweep, 0.6).table == Table(68, 29, 54, 121)
    assert round(roc(sweep).area.value, 4) == 0.7802


@pytest.mark.parametrize(
    ("model", "expected"), [("xlm-r-parlasent", (0.698, 0.719)), ("gpt-4o", (0.757, 0.782))]
)
def test_the_published_macro_f1_and_accuracy(parlasent_dir, croatian, model, expected):
    rows = croatian.merge(pd.read_csv(parlasent_dir / "predictions" / f"{model}.csv"))
    table = class_table(Counter(zip(rows.recorded_label, rows.label, strict=True)), GROUPS)
    assert (round(table.macro_f1.value, 3), round(table.accuracy.value, 3)) == expected
