from collections import Counter

import numpy as np
import pytest
from sklearn import metrics

from annotations.stats.figure import Cause
from annotations.stats.multiclass import class_table


def test_the_table_matches_scikit_learn_with_classes_absent_from_either_side():
    random = np.random.default_rng(0)
    reference, predicted = random.integers(0, 4, 200), random.integers(1, 5, 200)
    table = class_table(Counter(zip(reference, predicted, strict=True)), range(6))
    *used, unused = table.rows
    assert [list(row.predicted[:5]) for row in used] == metrics.confusion_matrix(
        reference, predicted
    ).tolist()
    expected = metrics.precision_recall_fscore_support(reference, predicted, zero_division=np.nan)[:3]
    figures = np.array([(row.precision.value, row.recall.value, row.f1.value) for row in used], dtype=float)
    np.testing.assert_allclose(figures.T, expected)
    assert unused.f1.cause == Cause.NO_SENTENCES
    assert table.macro_f1.value == pytest.approx(metrics.f1_score(reference, predicted, average="macro"))
    assert table.accuracy.value == pytest.approx(metrics.accuracy_score(reference, predicted))


def test_an_empty_table_has_no_figures():
    table = class_table({}, ["a", "b"])
    assert (table.macro_f1.cause, table.accuracy.value) == (Cause.NO_SENTENCES, None)


def test_an_unlisted_class_is_not_dropped_silently():
    with pytest.raises(KeyError, match="b"):
        class_table({("a", "b"): 1}, ["a"])
