"""How many wrong references the first tenth of each order holds, on ParlaSent's files in PARLASENT_DIR.

One coder's group is taken as the reference. It is wrong where the reconciled group differs.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.cast import CORPUS
from benchmarks.processes import MANAGE, ROOT
from benchmarks.run import Run

CLEANLAB_SEEDS = range(5)  # its count moves by several with the folds


def _cleanlab_orders(frame: pd.DataFrame) -> list[np.ndarray]:
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
    features, given = grams.fit_transform(frame["text"]), pd.factorize(frame["reference"])[0]
    folds = (StratifiedKFold(5, shuffle=True, random_state=seed) for seed in CLEANLAB_SEEDS)
    chances = (
        cross_val_predict(LogisticRegression(), features, given, cv=each, method="predict_proba")
        for each in folds
    )
    return [get_label_quality_scores(given, each).argsort(kind="stable") for each in chances]


def _our_order(run: Run, frame: pd.DataFrame, *options: str) -> list[int]:
    with run.homes.empty() as home:
        frame.to_csv(file := home.path / "labels.csv", index_label="record_id")
        home.import_labels(file, *options)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with home.spawn(MANAGE, "second_look", CORPUS, "--json", **streams) as process:
            return [int(row["record_id"]) for row in json.loads(process.communicate()[0])]


def measure(run: Run) -> None:
    folder = Path(os.environ.get("PARLASENT_DIR", ROOT.parent / "shared" / "parlasent"))
    for name in ("BCS", "EN"):
        rows = pd.read_json(folder / f"ParlaSent_{name}.jsonl", lines=True, dtype=False)
        groups = rows[["annotator1", "annotator2", "reconciliation"]].map(lambda label: label.split("_")[-1])
        documents = rows["country"] + " " + rows["document_id"].astype(str)
        for own, other in (("1", "2"), ("2", "1")):
            given = groups[f"annotator{own}"]
            frame = pd.DataFrame({"text": rows["sentence"], "document": documents, "reference": given})
            wrong, tenth = (given != groups["reconciliation"]).to_numpy(), len(frame) // 10
            rival = [wrong[order[:tenth]].sum() for order in _cleanlab_orders(frame)]
            alone = _our_order(run, frame)
            helped = _our_order(run, frame.assign(other=groups[f"annotator{other}"]), "--coders", "other")
            counts = {
                "wrong": wrong.sum(),
                "import_order": wrong[:tenth].sum(),
                "cleanlab": np.mean(rival),
                "cleanlab_best": max(rival),
                "by_text": wrong[alone[:tenth]].sum(),
                "with_coder": wrong[helped[:tenth]].sum(),
            }
            run.record(f"{name}, coder {own}", {key: float(count) for key, count in counts.items()})
