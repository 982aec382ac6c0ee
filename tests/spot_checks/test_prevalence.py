import csv
from dataclasses import replace

import pytest

from annotations.actions.accounts.members import set_member
from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.coding.labels import code_offered_sentence, take_sentences
from annotations.actions.spot_checks.coding import take_spot_sentences
from annotations.actions.spot_checks.drawing import close_spot_check
from annotations.formats.dataset import Predictions, SourceFile
from annotations.models import SpotCheck
from annotations.refusals import Invalid, NotAllowed
from tests.builders.predictions import lock, predict
from tests.builders.questions import add_answers
from tests.builders.rounds import make_round, study
from tests.builders.spot_checks import code, draw, drawn, reconcile, result
from tests.desk import Desk, command, record

IDS = [f"s{n}" for n in range(40)]
# Sixteen are negative, and the model finds ten of them.
TRUE = {pk: "Negative" if n < 16 else "Positive" for n, pk in enumerate(IDS)}
SAID = {pk: "Negative" if n < 10 else "Positive" for n, pk in enumerate(IDS)}


@pytest.fixture
def bare(db):
    desk = Desk.with_small_corpus([record(pk) for pk in IDS], has_references=False)
    predict(desk, SAID)
    return desk


def draw_and_code(desk, size=12, **design):
    draw(desk, size, from_all=True, coders=1, **design)
    for pk in drawn(desk):
        code(desk, pk, TRUE[pk])
    return drawn(desk)


def estimate(desk):
    return desk.api("reviewer", "spot-checks/1").json()


def share(of, name="Negative", level="group"):
    [found] = [each for each in of["prevalence"] if (each["name"], each["level"]) == (name, level)]
    return found


def close(desk):
    close_spot_check(desk.actor("admin"), number=1, reason="Out of time.")


def test_a_models_share_is_corrected_by_the_sample(bare):
    sample = draw_and_code(bare)
    denied = [pk for pk in sample if SAID[pk] == "Positive"]
    missed = sum(TRUE[pk] == "Negative" for pk in denied)
    assert 0 < missed < len(denied) < 12
    [model] = estimate(bare)["models"]
    found = share(model)
    assert (model["accuracy"]["numerator"], model["accuracy"]["denominator"]) == (12 - missed, 12)
    assert found["raw"] == {"value": 0.25, "numerator": 10, "denominator": 40}
    assert found["sample_only"]["value"] == pytest.approx((12 - len(denied) + missed) / 12)
    assert found["corrected"]["value"] == pytest.approx(0.25 + 0.75 * missed / len(denied))
    assert found["corrected"]["low"] <= 0.4 <= found["corrected"]["high"]
    assert share(model, level="label")["raw"] is None  # the model names only groups
    assert bare.faults() == []

    admin, shown = bare.client("admin"), f"{found['corrected']['value']:.1%}"
    assert shown in admin.get(bare.url("spot_check", 1)).text
    assert shown in admin.get(bare.url("report_file")).getvalue().decode()
    assert "Prevalence and accuracy" in admin.get(bare.url("spot_checks")).text
    sheet = admin.get(bare.url("spot_estimate_csv", 1)).getvalue().decode("utf-8-sig")
    row = next(row for row in csv.DictReader(sheet.splitlines()) if row["model"])
    assert float(row["corrected"]) == found["corrected"]["value"]
    assert [each["settled"] for each in bare.api("reviewer", "spot-checks").json()] == [12]


def test_an_unfinished_sample_gives_no_estimate_and_a_closed_one_allows_for_its_gaps(bare):
    draw(bare, 12, from_all=True)
    _skipped, disputed, *agreed = drawn(bare)[:8]
    code(bare, disputed, "Negative", "Positive")
    for pk in agreed:
        code(bare, pk, "Positive", "Positive")
    assert (estimate(bare)["prevalence"], estimate(bare)["models"]) == ([], [])
    assert bare.client("admin").get(bare.url("spot_estimate_csv", 1)).status_code == 409
    close(bare)
    found = share(estimate(bare))["sample_only"]
    # The exact upper end for 2 in 8, from 40.
    assert (found["value"], found["high"]) == (0, 24 / 40)
    assert "left unsettled: 2." in estimate(bare)["caveats"][0]
    assert "nothing was settled: 4." in estimate(bare)["caveats"][1]


def test_the_estimate_waits_for_the_last_reconciliation(bare):
    draw(bare, 1, from_all=True)
    code(bare, drawn(bare)[0], "Negative", "Positive")
    assert not result(bare).prevalences.shares
    reconcile(bare, drawn(bare)[0], "Negative")
    assert share(estimate(bare))["found"] == 1


def test_what_came_after_the_draw_changes_no_figure(bare):
    draw_and_code(bare)
    before = estimate(bare)
    bare.add([record("later")], name="later.csv", has_references=False)
    predict(bare, TRUE)
    after = estimate(bare)
    assert (after["models"], after["prevalence"]) == (before["models"], before["prevalence"])
    assert "may have learnt from the sample: tone@2." in after["caveats"][1]
    assert "added after the draw, of which this says nothing: 1." in after["caveats"][2]
    assert bare.faults() == []


def test_predictions_that_were_added_after_the_draw_are_left_out(bare, tmp_path):
    predict(bare, {pk: SAID[pk] for pk in IDS[:20]})
    draw_and_code(bare)
    before, file = estimate(bare)["models"], tmp_path / "more.csv"
    file.write_text("record_id,label\n" + "".join(f"{pk},{TRUE[pk]}\n" for pk in IDS[20:]))
    command("import_predictions", file, "--corpus", bare.slug, "--model", "tone", "--add")
    assert estimate(bare)["models"] == before
    assert "without a usable prediction at the draw: 20." in before[0]["caveats"][0]


def test_sentences_without_a_prediction_are_covered_by_the_sample_alone(bare):
    predict(bare, {pk: 0.9 if n < 4 else 0.1 for n, pk in enumerate(IDS[12:])})
    draw_and_code(bare, 40)
    [model] = estimate(bare)["models"]
    assert (model["level"], model["accuracy"]["value"], model["accuracy"]["denominator"]) == ("target", 1, 28)
    assert (share(model)["raw"]["value"], share(model)["corrected"]["value"]) == (4 / 28, 0.4)


def test_withheld_predictions_are_used_only_once_they_are_opened(db):
    desk = Desk.with_small_corpus([record(pk, "", TRUE[pk], split="test") for pk in IDS])
    predict(desk, SAID)
    draw_and_code(desk, split="test")
    [model] = estimate(desk)["models"]
    assert (model["prevalence"], model["accuracy"]["denominator"]) == ([], 0)
    assert "withheld" in desk.client("reviewer").get(desk.url("spot_check", 1)).text
    lock(desk)
    assert share(estimate(desk)["models"][0])["raw"]["value"] == 0.25


def test_erasing_a_drawn_sentence_or_withdrawing_an_import_leaves_an_estimate(bare):
    bare.add([record(f"wrong{n}") for n in range(5)], name="wrong.csv", has_references=False)
    wrong = bare.corpus.head
    draw(bare, 45, from_all=True, coders=1)
    command("withdraw_import", bare.slug, wrong, "--reason", "The wrong file.")
    erased, *others = drawn(bare)
    command("erase_text", bare.slug, erased, "--reason", "Asked for.")
    for pk in others:
        code(bare, pk, TRUE[pk])
    found = share(estimate(bare)["models"][0])
    assert found["raw"]["denominator"] == 40
    assert found["corrected"]["high"] - found["corrected"]["low"] <= 1 / 40 + 1e-9
    assert found["corrected"]["low"] <= 0.4 <= found["corrected"]["high"]
    assert bare.faults() == []


def test_a_question_of_several_labels_without_a_target_is_sampled_where_it_applies(db):
    desk, tones = Desk(), {"a": "cross", "b": "furious", "c": "calm", "d": ""}
    add_answers(desk, True, tone=[record(pk, "", tone) for pk, tone in tones.items()])
    desk.seat_the_cast()
    rows, files = [("a", "delay | staff", 2), ("b", "staff", 3)], [SourceFile("p.csv", "0" * 64, 1)]
    import_predictions(desk.actor(), replace(Predictions("topics", "name", rows, files), question="about"))
    form = {"frame": "all", "size": 9, "coders": 1, "seed": 1}
    desk.client("admin").post(desk.url("spot_checks") + "?question=about", form)
    assert sorted(drawn(desk)) == ["a", "b"]
    code(desk, "a", "staff | delay")
    code(desk, "b", "none of these")
    [model] = estimate(desk)["models"]
    staff = share(model, "staff", "label")
    assert (model["accuracy"]["value"], staff["raw"]["value"], staff["corrected"]["value"]) == (0.5, 1, 0.5)
    assert desk.faults() == []


def test_whoever_could_have_seen_the_models_labels_does_not_code_it(bare):
    draw(bare, 3, from_all=True, coders=1)
    for roles in (["coder", "reviewer"], ["coder"]):
        set_member(bare.actor(), name="coder", roles=roles)
        with pytest.raises(NotAllowed):
            code(bare, drawn(bare)[0], "Negative")
        assert take_spot_sentences(bare.actor("coder")) == []
    assert len(take_spot_sentences(bare.actor("coder2"))) == 3


def test_a_draw_that_the_team_cannot_finish_is_refused(desk):
    with pytest.raises(Invalid, match="each sentence needs 3, and this corpus has 2"):
        draw(desk, coders=3)
    set_member(desk.actor(), name="coder2", roles=["coder", "auditor"])
    with pytest.raises(Invalid, match="blind coders: each sentence needs 2, and this corpus has 1"):
        draw(desk, from_all=True)
    for name in ("adjudicator", "adjudicator2", "both"):
        set_member(desk.actor(), name=name, roles=["adjudicator"], active=False)
    with pytest.raises(Invalid, match="Appoint an adjudicator"):
        draw(desk)
    with pytest.raises(Invalid, match="no strata"):
        draw(desk, from_all=True, coders=1, stratified_by="batch")
    assert draw(desk, from_all=True, coders=1).facts["drawn"] == 9


def test_the_form_works_out_a_size_without_drawing(bare):
    form = {"frame": "all", "plan": "", "margin": 20, "size": 9, "coders": 1, "seed": 1}
    page = bare.client("admin").post(bare.url("spot_checks"), form | {"size": ""})
    assert "draw <b>19</b> of the 40" in page.text
    assert (page.context["form"]["size"].value(), page.context["form"].errors) == (19, {})
    assert "errorlist" in bare.client("admin").post(bare.url("spot_checks"), form | {"margin": 0}).text
    assert not SpotCheck.objects.exists()


def test_a_lack_of_blind_coders_shows_before_the_draw_and_after_it(bare):
    admin = bare.client("admin")
    set_member(bare.actor(), name="coder2", roles=["coder", "auditor"])
    assert admin.get(bare.url("spot_checks") + "?frame=all").context["form"]["coders"].value() == 1
    draw(bare, 3, from_all=True, coders=1)
    assert "Too few" not in admin.get(bare.url("spot_check", 1)).text
    set_member(bare.actor(), name="coder", roles=["coder", "reviewer"])
    assert "Too few of those who may code" in admin.get(bare.url("spot_check", 1)).text
    assert "If you work alone" in admin.get(bare.url("spot_checks") + "?frame=all").text


def test_two_models_are_tested_against_each_other_on_the_sample(bare):
    import_predictions(bare.actor(), Predictions("better", "name", [(*row, 1) for row in TRUE.items()], []))
    draw_and_code(bare, 40)
    [found] = estimate(bare)["comparisons"]
    alone = {found["first"]: found["only_first_right"], found["second"]: found["only_second_right"]}
    assert (found["n"], alone, found["p"]) == (40, {"better@1": 6, "tone@1": 0}, pytest.approx(2 / 2**6))
    assert "p = 0.0312" in bare.client("auditor").get(bare.url("spot_check", 1)).text


def test_sentences_that_their_coder_met_in_training_are_counted(db):
    desk = study(new=1, referenced=2)
    make_round(desk, coders=["coder"], training=True, size=1)
    [trained] = take_sentences(desk.actor("coder"))
    code_offered_sentence(desk.actor("coder"), sentence_id=trained, label="Negative")
    draw(desk, 3, from_all=True, coders=1)
    for pk in drawn(desk):
        code(desk, pk, "Negative")
    assert "in training, with their reference: 1." in estimate(desk)["caveats"][0]
