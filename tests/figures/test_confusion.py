import json

import pytest
from django.core.management import CommandError

from annotations.actions.importing.parlasent import import_parlasent
from annotations.queries.figures.confusion import confusion
from tests.desk import Desk, command, record


def figures(desk, *flags):
    return json.loads(command("confusion", desk.slug, "--json", *flags))


def cells(answer):
    return tuple(answer[cell] for cell in ("tp", "fp", "fn", "tn"))


def test_a_correction_moves_both_tables_and_leaves_scores_alone(db):
    mix = [
        (100, "Negative M_Negative", "Negative"),
        (22, "Negative N_Neutral", "M_Negative"),
        (15, "M_Negative P_Neutral", "P_Neutral"),
        (134, "Positive N_Neutral", "Positive"),
    ]
    records = [
        record(f"{size}-{n}", labels, reference) for size, labels, reference in mix for n in range(size)
    ]
    desk = Desk.with_small_corpus([*records, record("disputed", "Negative Negative", "N_Neutral")])
    assert (desk.cells(), desk.cells(threshold=1)) == ((122, 16, 0, 134), (100, 1, 22, 149))
    before, head = desk.see("disputed"), desk.corpus.head

    desk.decide(desk.object("disputed", "M_Negative"))

    assert (desk.cells(), desk.cells(threshold=1)) == ((123, 15, 0, 134), (101, 0, 22, 149))
    after = desk.see("disputed")
    assert (after.codings, after.standing.score, after.standing.sent) == (before.codings, 1, True)
    assert desk.cells(as_of=head) == (122, 16, 0, 134)
    assert desk.faults() == []


def test_each_sentence_that_is_left_out_has_one_cause(desk):
    answer = figures(desk, "--split", "all")
    assert cells(answer) == (3, 2, 1, 1)
    assert (answer["excluded"], answer["excluded_by"]) == (2, {"too_few_coders": 1, "no_reference": 1})


def test_a_rate_over_nothing_is_undefined(desk):
    empty = {"value": None, "numerator": 0, "denominator": 0, "low": None, "high": None}
    assert figures(desk, "--split", "train")["rates"]["fpr"] == empty | {"range": None}
    assert "False positive rate (FPR): undefined" in command("confusion", "desk", "--split", "train")


def test_the_table_owns_up_to_its_references(desk):
    from_votes, ranged, unequal = confusion(desk.reading()).caveats
    assert "1 sentence could still be reconciled" in ranged
    assert "the very votes" in from_votes
    assert "100% of sent sentences but 67% of the others" in unequal


def test_without_a_validation_split_all_sentences_count(db):
    desk = Desk.with_small_corpus([record("only", "Negative Negative", "Negative", split="")])
    assert (figures(desk)["split"], cells(figures(desk))) == ("all", (1, 0, 0, 0))


def test_a_time_picks_the_last_entry_before_it(desk):
    filed = desk.object("fn", "N_Neutral")
    decision = desk.decide(filed)
    desk.object("tn", "Negative")
    assert figures(desk, "--as-of", decision.time.isoformat())["entry"] == decision.number
    assert figures(desk, "--as-of", f"{decision.time:%Y-%m-%d}")["entry"] >= decision.number


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--threshold", "1.5"], "between 0 and 1"),
        (["--threshold", "nan"], "between 0 and 1"),
        (["--votes", "Neutral"], "not a label"),
        (["--split", "dev"], "split is one of"),
        (["--as-of", "999"], "entries 1 to"),
        (["--as-of", "1999-01-01"], "did not exist"),
        (["--as-of", "yesterday"], "neither an entry number"),
        (["--by", "gender"], "not declared"),
        (["--model", "none"], "no model"),
    ],
)
def test_a_bad_question_gets_its_cause(desk, flags, message):
    with pytest.raises(CommandError, match=message):
        figures(desk, *flags)


def test_parlasents_right_answers(db, parlasent_dir):
    import_parlasent(None, [parlasent_dir], keep=["gender"])
    desk, three = Desk("parlasent-hr"), "Negative,M_Negative,N_Neutral"
    assert cells(figures(desk)) == (122, 16, 0, 134)
    assert cells(figures(desk, "--threshold", 1)) == (100, 1, 22, 149)
    assert cells(figures(desk, "--split", "train")) == (530, 82, 0, 478)
    assert cells(figures(desk, "--votes", "Negative")) == (111, 8, 11, 142)
    assert cells(figures(desk, "--votes", three)) == (122, 47, 0, 103)
    assert cells(figures(desk, "--votes", three, "--target", three)) == (151, 18, 0, 103)
    assert figures(desk, "--split", "test")["excluded_by"] == {"too_few_coders": 1336}
    by_gender = {value: cells(part) for value, part in figures(desk, "--by", "gender")["groups"].items()}
    assert by_gender == {"F": (21, 3, 0, 25), "M": (98, 11, 0, 95), "not recorded": (3, 2, 0, 14)}
    fpr = figures(desk)["rates"]["fpr"]
    assert (fpr["low"], fpr["high"]) == pytest.approx((0.0667, 0.1662), abs=5e-5)
