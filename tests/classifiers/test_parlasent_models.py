"""Real models' predictions for ParlaSent's Croatian sentences, from the files to the commands and pages."""

import json
import re

import pytest

from annotations.models import ModelVersion
from tests.desk import Desk, command
from tests.pages import unformatted

CELLS = ("tp", "fp", "fn", "tn")
# The threshold, the test table, and the macro-F1 and accuracy that the benchmark's authors published.
TESTS = {
    "char-ngram-scores": (0.6, [288, 179, 272, 597], None),
    "xlm-r-parlasent": (0.5, [459, 82, 101, 694], (0.698, 0.719)),
    "gpt-4o": (0.5, [441, 57, 119, 719], (0.757, 0.782)),
}


def answer(model, *options):
    return json.loads(command("confusion", "parlasent-hr", "--model", model, "--json", *options))


def cells_on(page):
    return [int(re.search(rf'id="{cell}-\w+" href="[^"]*"><b>(\d+)', unformatted(page))[1]) for cell in CELLS]


def test_the_known_figures_come_out_of_the_commands_and_the_pages(db, parlasent_dir):
    command(
        "import_parlasent", parlasent_dir / "ParlaSent_BCS.jsonl", parlasent_dir / "ParlaSent_BCS_test.jsonl"
    )
    desk = Desk("parlasent-hr")
    desk.seat_the_cast()
    for model in TESTS:
        file = parlasent_dir / "predictions" / f"{model}.csv"
        command("import_predictions", file, "--corpus", desk.slug, "--model", model)

    def page(model, **params):
        return (
            desk.client("auditor")
            .get(desk.url("model", ModelVersion.objects.get(name=model).pk), params)
            .text
        )

    validation = answer("char-ngram-scores", "--threshold", 0.6)
    assert [validation[cell] for cell in CELLS] == [68, 29, 54, 121]
    assert validation["measures"]["auc"] == pytest.approx(0.7802, abs=5e-5)
    assert cells_on(page("char-ngram-scores", threshold=0.6)) == [68, 29, 54, 121]
    assert "AUC 0.780" in page("char-ngram-scores")

    for opened, (model, (threshold, cells, published)) in enumerate(TESTS.items(), 1):
        withheld = answer(model, "--split", "test")
        assert (withheld["excluded_by"], set(withheld["measures"].values())) == ({"withheld": 1336}, {None})
        printed = command(
            "lock_evaluation", desk.slug, "--model", model, "--threshold", threshold, "--reason", "Set."
        )
        test, shown = answer(model, "--split", "test", "--threshold", threshold), page(model, split="test")
        assert [test[cell] for cell in CELLS] == cells_on(shown) == cells
        for text in (printed, shown):
            assert f"{opened} lock" in text
            assert "came by another path (one coder)" in text
        if published:
            assert tuple(round(value, 3) for value in test["measures"].values()) == published
            assert f'<span class="figure">{published[0]}</span>Macro-F1' in shown
            assert f'<span class="figure">{published[1]:.1%}</span>Accuracy' in shown
    assert desk.faults() == []
