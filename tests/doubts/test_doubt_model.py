import tracemalloc

import numpy as np
import pytest

from annotations.stats import doubt, text_model
from annotations.stats.doubt import Labels

SIZE, CLASSES = 2000, 3
ROWS = np.arange(SIZE)
TRUTH = np.random.default_rng(0).integers(CLASSES, size=SIZE)


def guessing(share, seed):
    random = np.random.default_rng(seed)
    return np.where(random.random(SIZE) < share, random.integers(CLASSES, size=SIZE), TRUTH)


def weights_of(*outputs):
    references = guessing(0.15, 1)
    sources = [doubt.model_source(said, np.eye(CLASSES), references) for said in outputs]
    return doubt.pooled(sources, references, CLASSES)[1]


def test_a_model_that_is_imported_twice_counts_once():
    said = guessing(0.4, 2)
    assert weights_of(said, said).sum() == pytest.approx(weights_of(said)[0], rel=0.05)


def test_a_text_model_that_is_noise_gets_no_weight():
    noise = doubt.text_source(np.random.default_rng(3).normal(0, 0.2, (SIZE, CLASSES)))
    assert doubt.pooled([noise], guessing(0.15, 1), CLASSES)[1][0] < 0.1


def test_one_careful_coder_outweighs_two_who_mostly_guess():
    careful, other, first, second = guessing(0.05, 1), guessing(0.2, 2), guessing(0.9, 3), guessing(0.9, 4)
    coders = [Labels(ROWS, careful), Labels(ROWS[::2], other[::2]), Labels(ROWS, first), Labels(ROWS, second)]
    belief = doubt.beliefs(np.zeros((SIZE, CLASSES)), careful, ROWS < 0, coders)
    outvoted = (first == second) & (first != careful) & (ROWS % 2 == 1)
    assert (belief.argmax(axis=1) == careful)[outvoted].all()


def test_a_reference_that_repeats_its_coder_is_no_second_witness():
    said, paths = guessing(0.2, 1), ROWS % 2
    references = np.where(paths, guessing(0.2, 2), said)
    assert (doubt.stands_alone(references, paths, [Labels(ROWS, said)]) == paths).all()


def test_a_document_and_a_repeated_text_each_stay_in_one_fold():
    documents, wordings = ROWS // 4, np.where(ROWS % 40 == 4, ROWS - 1, ROWS)
    folds = text_model.folds_of(documents, wordings, 5)
    assert len(set(zip(documents, folds, strict=True))) == len(set(documents))
    assert len(set(zip(wordings, folds, strict=True))) == len(set(wordings))
    assert np.bincount(folds).tolist() == [SIZE // 5] * 5


@pytest.mark.parametrize("documents", [np.zeros(40, int), np.arange(40) // 2], ids=["one", "chained"])
def test_no_text_is_scored_by_a_model_that_saw_its_reference(documents):
    wordings = (np.arange(40) + 1) // 2
    texts, answers = [f"text {each} of {each % 3}" for each in wordings], np.arange(40) % 3
    before, after = (
        text_model.held_out_scores(texts, documents, wordings, each, np.eye(3))
        for each in (answers, np.where(wordings == 3, 1, answers))
    )
    assert (before[wordings == 3] == after[wordings == 3]).all()
    assert (before != after).any()


def test_hundreds_of_classes_need_no_second_table_of_all_sentences(monkeypatch):
    monkeypatch.setattr(doubt, "CELLS_PER_STEP", 20_000)
    monkeypatch.setattr(doubt, "CELLS_ON_CODERS", 100_000)
    rows, prior = np.arange(20_000), np.zeros((20_000, 100), np.float32)
    said = rows % 100
    tracemalloc.start()
    doubt.proneness(prior, said)
    belief = doubt.beliefs(prior, said, rows < 0, [Labels(rows, said), Labels(rows, said)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < prior.nbytes / 2
    assert (belief.argmax(axis=1) == said).all()
