import csv
import re
from hashlib import sha256

import orjson
import pytest

from annotations.actions.accounts.members import set_member
from tests.builders.predictions import predict
from tests.builders.spot_checks import REGIONS, code, draw, drawn, result
from tests.builders.versions import route_by
from tests.desk import Desk, record
from tests.pages import unformatted


def rows_of(response):
    return list(csv.DictReader(b"".join(response.streaming_content).decode("utf-8-sig").splitlines()))


def test_from_the_draw_through_coding_and_reconciling_to_a_miss_that_can_be_contested(desk):
    admin, adjudicator = desk.client("admin"), desk.client("adjudicator")
    drawn_page = admin.post(desk.url("spot_checks"), {"size": 3, "seed": 7, "coders": 2}, follow=True)
    assert "There is no estimate" in drawn_page.text
    for name, label in (("coder", "Negative"), ("coder2", "Positive")):
        coder = desk.client(name)
        assert "3 sentences of a sample wait" in coder.get(desk.url("overview")).text
        page = coder.post(desk.url("code_sample"), {"step": "start"}, follow=True)
        for card in page.context["cards"]:
            form = {"sentence": card["id"], "label": label if card["id"] == desk.id("tn") else "Positive"}
            assert coder.post(desk.url("code_sample"), form | {"text": f"Note of {name}."}).status_code == 302

    assert "Coders disagree on 1 sentence" in adjudicator.get(desk.url("overview")).text
    dispute = adjudicator.post(desk.url("spot_reconciliation"), follow=True)
    assert "Note of coder2." in dispute.text
    assert "Reference" not in dispute.text
    adjudicator.post(dispute.request["PATH_INFO"], {"label": "Negative", "text": "It is a complaint."})

    estimate = desk.client("reviewer").get(desk.url("spot_check", 1)).text
    figures = dict(re.findall(r'data-figure="(.*?)">(.*?)<', unformatted(estimate)))
    assert figures == {"missed": "1", "fnr": "25.0%", "non-response": "0.0%"}
    assert f'href="{desk.url("sentence", desk.id("tn"))}">Open it to object' in estimate


def test_a_coder_learns_nothing_of_why_a_sentence_was_drawn_or_how_others_coded_it(desk):
    draw(desk, stratified_by="score")
    code(desk, "tn", "Negative")
    coder = desk.client("coder2")
    page = coder.post(desk.url("code_sample"), {"step": "start"}, follow=True)
    assert {key for card in page.context["cards"] for key in card} == {"id", "text"}
    for text in (page.text, coder.get(desk.url("overview")).text):
        assert not re.search(r"spot.check|not sent|unsent|stratum", text, re.IGNORECASE)
    for name in ("spot_check", "spot_sentences", "spot_estimate_csv", "spot_sample_csv", "spot_frame_csv"):
        assert coder.get(desk.url(name, 1)).status_code == 403


@pytest.fixture
def half_coded(db):
    desk = Desk.with_small_corpus(REGIONS)
    draw(desk, size=12, coders=1, stratified_by="attribute:region", allocation="equal")
    for position, record_id in enumerate(drawn(desk)[:9]):
        code(desk, record_id, "Positive" if position % 3 else "Negative")
    return desk


def assert_counts_open_their_sentences(desk, address, expected):
    client = desk.client("auditor")
    links = re.findall(r'<td[^>]*><a href="([^"]*)">(\d+)[ <]', unformatted(client.get(address).text))
    assert len(links) == expected
    for url, size in links:
        context = client.get(url.replace("&amp;", "&")).context
        page = context["table"].page if "table" in context else context["page"]
        assert page.paginator.count == int(size)


def test_every_count_opens_that_many_sentences(half_coded):
    assert_counts_open_their_sentences(half_coded, half_coded.url("spot_check", 1), 15)
    assert_counts_open_their_sentences(half_coded, half_coded.url("spot_checks"), 3)


def test_a_stratum_of_votes_opens_its_sentences(desk):
    desk.add([record("third", "Negative Positive Positive", "Positive")])
    route_by(desk, threshold=1)
    draw(desk, stratified_by="score")
    assert_counts_open_their_sentences(desk, desk.url("spot_check", 1), 20)


def test_a_band_of_a_models_scores_opens_its_sentences_without_the_withheld_ones(desk):
    predict(desk, {"tn": 0.01, "fn": 0.49, "fp-one": 0.48, "tp-both": 0.5, "in-test": 0.01})
    route_by(desk, "tone")
    draw(desk, stratified_by="score")
    assert_counts_open_their_sentences(desk, desk.url("spot_check", 1), 15)


def test_the_estimate_is_charted_and_says_when_a_coder_could_see_labels(half_coded):
    client, address = half_coded.client("auditor"), half_coded.url("spot_check", 1)
    page = client.get(address).text
    assert "Found in the sample" in page
    assert "not coded blind" not in page

    set_member(half_coded.actor("admin"), name="coder", roles=["coder", "reviewer"])
    code(half_coded, drawn(half_coded)[-1], "Positive")
    assert "1 sentence was not coded blind" in client.get(address).text


def test_the_downloads_agree_with_each_other_and_with_the_stored_digest(half_coded):
    client = half_coded.client("auditor")
    estimate, sample, frame = (
        rows_of(client.get(half_coded.url(f"spot_{name}_csv", 1))) for name in ("estimate", "sample", "frame")
    )
    weighted = sum(float(row["weight"]) for row in sample if row["missed"] == "1")
    assert float(estimate[-1]["missed"]) == pytest.approx(weighted) != 0
    strata = {
        name: [row["record_id"] for row in frame if row["stratum"] == name] for name in ("north", "south")
    }
    assert sha256(orjson.dumps(strata)).hexdigest() == result(half_coded).check.frame_digest


def test_a_refused_draw_keeps_what_was_typed(desk):
    form = {"size": "lots", "seed": 77, "coders": 2, "text": "Before the vote."}
    response = desk.client("admin").post(desk.url("spot_checks"), form)
    assert response.status_code == 422
    assert 'value="77"' in response.text
    assert "Before the vote." in response.text
