import re
from html.parser import HTMLParser

import pytest

from annotations.actions.figures.report_answers import answer_question
from annotations.models import Entry
from tests.builders.predictions import lock, predict
from tests.builders.spot_checks import REGIONS, code, draw, drawn
from tests.builders.versions import route_by
from tests.desk import Desk, record

HOSTILE = '<script>alert(1)</script><img src="x"></style><a href="/x">'


def report_of(desk, by="auditor", **query):
    response = desk.client(by).get(desk.url("report_file"), query)
    assert response["Content-Disposition"].startswith("attachment")
    return b"".join(response.streaming_content).decode()


def support_in(html):
    return dict(re.findall(r'id="(\w+)" data-support="(\w+)"', html))


def sections_in(html):
    return re.findall(r'<section id="([\w-]+)"', html)


def findings_in(html):
    first_page = html.partition('<section id="findings">')[2].partition("</section>")[0]
    return " ".join(re.sub(r"<[^>]+>", " ", first_page).split())


def tags_in(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_it_is_stamped_with_the_head_and_holds_the_table_and_its_corrections(desk):
    desk.decide(desk.object("fp-one", "M_Negative"), text="It blames the minister.")
    html = report_of(desk)
    assert desk.corpus.head_hash in html
    assert "sends 3 of 4 target sentences to review, and 1 of 2 other" in html
    assert "it moved from FP (wrongly sent) to TP (rightly sent)" in html
    assert "It blames the minister." in html
    assert "It blames the minister." not in report_of(desk, split="train")


def test_it_opens_with_its_findings(desk):
    desk.decide(desk.object("fp-one", "M_Negative"))
    html = report_of(desk)
    assert sections_in(html)[0] == "findings"
    assert "Other sentences wrongly sent: 50.0% 1 of 2" in findings_in(html)
    assert "Target sentences missed: 25.0% 1 of 4" in findings_in(html)
    assert "Claims: not supported Association; Generalisation; Prediction; Cause; Decision." in findings_in(
        html
    )


def test_a_section_with_nothing_to_say_is_left_out_and_the_findings_say_why(db):
    html = report_of(Desk.with_small_corpus([record("raw")], has_references=False))
    assert sections_in(html) == ["findings", "claims", "questions", "rules", "passport"]
    assert "no sentence has labels from enough coders" in findings_in(html)


def test_where_nobody_has_coded_it_reports_on_the_models_labels(db):
    desk = Desk.with_small_corpus([record("a", reference="Negative"), record("b", reference="Positive")])
    predict(desk, {"a": "M_Negative", "b": "M_Negative"})
    assert "tone@1 · Answers that match the reference: 0.0% 0 of 2" in findings_in(report_of(desk))


def test_it_runs_and_fetches_nothing_and_users_text_stays_text(db):
    attributes = ((HOSTILE, HOSTILE),)
    records = [record(HOSTILE, "Positive Positive", "Positive", text=HOSTILE, attributes=attributes)]
    desk = Desk.with_small_corpus(records, name=HOSTILE)
    desk.decide(desk.object(HOSTILE, "Negative", text=HOSTILE), text=HOSTILE)
    answer_question(desk.actor("admin"), question="unit", answer=HOSTILE)
    draw(desk, stratified_by=f"attribute:{HOSTILE}")
    html = report_of(desk)
    chart = r'<img alt="[^"]*" width="\d+" height="\d+" src="data:image/svg\+xml;[^"]*">'
    tags = tags_in(re.sub(chart, "", html))
    assert not {tag for tag, _ in tags} & {"script", "img", "link", "iframe", "form"}
    assert not [attributes for _, attributes in tags if {"src", "href"} & set(attributes)]
    assert "url(" not in html
    assert "@import" not in html
    assert html.count("&lt;a href=&quot;/x&quot;&gt;") >= 6


def test_references_made_from_the_votes_support_little_until_a_spot_check_is_coded(db):
    desk = Desk.with_small_corpus(REGIONS)
    before = dict.fromkeys(("generalisation", "prediction", "cause", "decision"), "no")
    before |= {"description": "yes", "association": "partly"}
    draw(desk, size=2, coders=1)
    assert support_in(report_of(desk)) == before
    code(desk, drawn(desk)[0], "Negative")
    assert support_in(report_of(desk)) == before | {"generalisation": "partly", "decision": "partly"}
    route_by(desk, threshold=0.9)
    assert support_in(report_of(desk)) == before


def test_a_models_test_is_withheld_until_it_is_locked(desk):
    predict(desk)
    route_by(desk, "tone")
    withheld = report_of(desk, split="test")
    assert set(support_in(withheld).values()) == {"no"}
    assert 'class="confusion' not in withheld
    assert "looked at 0 of 0 sent" in withheld
    lock(desk)
    opened = report_of(desk, split="test")
    assert support_in(opened)["prediction"] == "yes"
    assert "it sent 1 of 1 targets" in opened
    assert "Brier score: <b>0.029</b>" in opened
    assert "not those of a locked test" not in opened
    route_by(desk, "tone", threshold=0.7)
    assert "not those of a locked test" in report_of(desk)


def test_a_corpus_without_labels_claims_nothing(db):
    desk = Desk.with_small_corpus([record("raw")], has_references=False)
    assert list(support_in(report_of(desk)).values()) == ["no"] * 6


def test_the_admins_answer_is_an_entrys_reason_and_can_be_taken_back(desk):
    admin = desk.client("admin")
    admin.post(desk.url("report"), {"answer-missing": "Hecklers were not transcribed."})
    assert Entry.objects.get(action="report_answered").remark.text == "Hecklers were not transcribed."
    assert "Hecklers" in report_of(desk)
    admin.post(
        desk.url("report"), {"answer-missing": "", "initial-answer-missing": "Hecklers were not transcribed."}
    )
    assert "Hecklers" not in report_of(desk)


def test_an_answer_does_not_overwrite_one_that_its_writer_never_saw(desk):
    seen = desk.corpus.head
    answer_question(desk.actor(), question="unit", answer="Theirs.")
    form = {"answer-unit": "Mine.", "seen_entry": seen}
    response = desk.client("admin").post(desk.url("report"), form)
    assert (response.status_code, "Mine." in response.text) == (409, True)


def test_every_changed_answer_is_saved_once_and_no_other_is_touched(desk):
    seen = desk.corpus.head
    answer_question(desk.actor(), question="claim", answer="Theirs.")
    form = {"answer-unit": "One.", "answer-missing": "Two.", "seen_entry": seen, "request_key": "once"}
    for _click in range(2):
        assert desk.client("admin").post(desk.url("report"), form).status_code == 302
    answers = Entry.objects.filter(action="report_answered").order_by("number")
    assert [entry.remark.text for entry in answers] == ["Theirs.", "One.", "Two."]


def test_one_refused_answer_saves_none_and_keeps_all(desk):
    seen = desk.corpus.head
    answer_question(desk.actor(), question="claim", answer="Theirs.")
    form = {"answer-unit": "One.", "answer-claim": "Mine.", "seen_entry": seen}
    page = desk.client("admin").post(desk.url("report"), form).text
    assert (desk.corpus.head, "One." in page, "Mine." in page) == (seen + 1, True, True)


def test_splits_that_leak_across_two_imports_are_reported(db):
    desk = Desk.with_small_corpus([record("a", "Negative", "Negative", split="train", text="The same.")])
    desk.add([record("in-test", "Negative", "Negative", split="test", text="The same.")])
    predict(desk, {"in-test": 0.9})
    lock(desk)
    assert support_in(report_of(desk, split="test"))["prediction"] == "partly"


@pytest.mark.parametrize(
    ("by", "method", "page"), [("reviewer", "get", "report_file"), ("auditor", "post", "report")]
)
def test_only_auditors_and_admins_download_and_only_admins_answer(desk, by, method, page):
    response = getattr(desk.client(by), method)(desk.url(page), {"answer-unit": "Mine."})
    assert response.status_code == 403
