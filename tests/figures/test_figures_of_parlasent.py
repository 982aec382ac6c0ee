"""The expected figures were computed with pandas, scikit-learn, statsmodels and krippendorff."""

import json

import pytest

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.importing.parlasent import RULE_FILE, import_parlasent
from tests.desk import Desk, command
from tests.pages import cells, downloaded, visit, words


@pytest.fixture
def croatian(db, parlasent_dir):
    files = [parlasent_dir / "ParlaSent_BCS.jsonl", parlasent_dir / "ParlaSent_BCS_test.jsonl"]
    import_parlasent(None, files, keep=["gender"])
    desk = Desk("parlasent-hr")
    desk.seat_the_cast()
    return desk


def at(threshold, desk, **params):
    rows = downloaded(desk, "thresholds", "thresholds", threshold=threshold, **params)
    return next(cells(row) for row in rows if float(row["threshold"]) == threshold)


def coefficients(slug, *flags):
    answer = json.loads(command("agreement", slug, "--json", *flags))
    labels, groups = answer["labels"], answer["groups"]
    figures = [labels[name] for name in ("n", "percent", "kappa", "alpha", "ordinal_alpha")]
    return [round(figure, 4) for figure in (*figures, groups["kappa"], groups["alpha"])]


def test_the_votes(croatian):
    assert (at(0.5, croatian), at(1, croatian)) == ((122, 16, 0, 134), (100, 1, 22, 149))
    assert at(0.5, croatian, split="train") == (530, 82, 0, 478)
    row = "10.7% 16 of 150 6.7% – 16.6% 0.0% 0 of 122 0.0% – 3.1% 88.4% 122 of 138 82.0% – 92.7%"
    assert row in words(visit(croatian, "thresholds"))

    by_votes = {row["votes"]: cells(row) for row in downloaded(croatian, "sensitivity", "sensitivity")}
    wider = "Negative, M_Negative, N_Neutral"
    assert (by_votes["Negative"], by_votes[wider]) == ((111, 8, 11, 142), (122, 47, 0, 103))
    both = {
        row["target"]: cells(row) for row in downloaded(croatian, "sensitivity", "sensitivity", part="both")
    }
    what_if = downloaded(
        croatian, "confusion", "confusion", votes=wider.split(", "), target=wider.split(", ")
    )
    assert both[wider] == cells(what_if[0]) == (151, 18, 0, 103)

    assert {row["value"]: cells(row) for row in downloaded(croatian, "subgroups", "subgroups")} == {
        "F": (21, 3, 0, 25),
        "M": (98, 11, 0, 95),
        "not recorded": (3, 2, 0, 14),
    }

    assert coefficients(croatian.slug) == [272, 0.5699, 0.4501, 0.4475, 0.7936, 0.5471, 0.5462]
    assert all(
        figure in words(visit(croatian, "agreement")) for figure in ("57.0%", "0.450", "0.794", "0.546")
    )
    assert (
        round(float(downloaded(croatian, "agreement", "coder-pairs", level="groups")[0]["kappa"]), 4)
        == 0.5471
    )

    croatian.decide(croatian.object("train-2089", "M_Negative"))
    assert list(map(cells, downloaded(croatian, "history", "history"))) == [
        (122, 16, 0, 134),
        (123, 15, 0, 134),
    ]
    assert at(1, croatian) == (101, 0, 22, 149)
    (moved,) = downloaded(croatian, "cell_changes", "changes", **{"from": 2})
    assert [moved[name] for name in ("record_id", "was", "now", "causes")] == [
        "train-2089",
        "fp",
        "tp",
        "correction",
    ]


def test_the_models(croatian, parlasent_dir):
    on_test = {
        "char-ngram-scores": (0.6, (288, 179, 272, 597)),
        "xlm-r-parlasent": (0.5, (459, 82, 101, 694)),
        "gpt-4o": (0.5, (441, 57, 119, 719)),
    }
    for model, (threshold, expected) in on_test.items():
        file = parlasent_dir / "predictions" / f"{model}.csv"
        command("import_predictions", file, "--corpus", croatian.slug, "--model", model)
        lock_evaluation(croatian.actor(), model=model, threshold=threshold, reason="Final.")
        assert at(threshold, croatian, model=model, split="test") == expected
    assert at(0.6, croatian, model="char-ngram-scores") == (68, 29, 54, 121)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("ParlaSent_BCS.jsonl", [2600, 0.6200, 0.5053, 0.5016, 0.8068, 0.6391, 0.6388]),
        ("ParlaSent_EN.jsonl", [2600, 0.6596, 0.5445, 0.5435, 0.8305, 0.6572, 0.6562]),
    ],
)
def test_agreement_over_a_whole_file(db, parlasent_dir, file, expected):
    columns = [
        "--id=",
        "--text",
        "sentence",
        "--coders",
        "annotator1,annotator2",
        "--reference",
        "reconciliation",
    ]
    command("import_labels", parlasent_dir / file, "--corpus", "whole", "--rule", RULE_FILE, *columns)
    assert coefficients("whole", "--split", "all") == expected
