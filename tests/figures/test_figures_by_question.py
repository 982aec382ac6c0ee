import html
import re

import pytest
from django.core.management import CommandError

from annotations.actions.disputes.objections import file_objection
from annotations.actions.rules.rules import publish_rule
from tests.builders.questions import COMPLAINTS, answer, labels
from tests.desk import Desk, command
from tests.pages import assert_counts_open_as_many_sentences, cells, downloaded, visit, words
from tests.test_navigation import links

ROUTING_TALK = re.compile(r"\b(sent|sends?|rout\w+|polic\w+|thresholds?|targets?)\b", re.I)


@pytest.fixture
def topics(db, tmp_path):
    """One question, and no target."""
    path = tmp_path / "topics.csv"
    path.write_text("id,text,final,coder1,coder2\n1,A,tax,tax,tax\n2,B,war,tax,tax\n3,C,war,war,tax\n")
    command("import_labels", path, "--corpus", "desk")
    (desk := Desk()).seat_the_cast()
    desk.decide(desk.object("3", "tax"))
    return desk


@pytest.mark.parametrize("page", ["label_table", "monitoring", "report"])
def test_without_a_target_no_page_talks_of_routing(topics, page):
    text = words(visit(topics, page)).replace("to send or print", "").replace("Send the form", "")
    assert ROUTING_TALK.findall(text) == []


def test_without_a_target_the_report_and_the_command_give_the_labels_table(topics):
    file = visit(topics, "report_file").getvalue().decode()
    findings = re.sub(r"<[^>]+>", " ", file[file.index("<body") : file.index('<section id="rules"')])

    assert "The reference differs from it in 1 of 2." in " ".join(findings.split())
    assert (
        ROUTING_TALK.findall(findings.replace("attribute or policy", "") + command("confusion", "desk")) == []
    )
    with pytest.raises(CommandError, match="has no target"):
        command("confusion", "desk", "--threshold", "0.7")
    assert topics.api("auditor", "confusion?by=batch").status_code == 422


def test_without_a_target_figures_open_on_the_labels_table(topics):
    page = visit(topics, "monitoring")
    assert links(page, "sections")["Figures"].url == topics.url("label_table")
    assert links(page, "tabs")["Monitoring"].current
    assert "Routing policy" not in links(visit(topics, "rules"), "tabs")


@pytest.mark.parametrize(
    "page", ["confusion", "thresholds", "sensitivity", "subgroups", "history", "cell_changes"]
)
def test_the_address_of_a_page_that_needs_a_target_explains_itself(complaints, page):
    shown = visit(complaints, page, question="reply")
    assert "The question “reply” has no target" in words(shown)
    assert links(shown, "tabs")["Label by label"].url == complaints.url("label_table") + "?question=reply"


def test_monitoring_and_the_report_count_the_objections_to_one_question(complaints):
    file_objection(
        complaints.actor("reviewer"),
        sentence_id=complaints.id("x"),
        question="about",
        label="staff | price",
        justification="Both.",
    )
    filed = [
        downloaded(complaints, "monitoring", "objections", question=name)[0]["objections"]
        for name in ("tone", "about")
    ]
    cases = complaints.client("auditor").get(
        complaints.url("monitored_cases", "filed"), {"question": "about"}
    )

    assert filed == ["0", "1"]
    assert "staff price" in words(cases)
    assert [
        visit(complaints, "report", question=name).context["report"].pending_objections
        for name in ("tone", "about")
    ] == [0, 1]
    assert "desk-about-report" in visit(complaints, "report_file", question="about")["Content-Disposition"]


@pytest.fixture
def urgent(complaints):
    """A later question with a target of its own, on which the policy does not route."""
    added = {"name": "urgent", "labels": labels("now", "later"), "target": ["now"]}
    draft = COMPLAINTS | {"questions": [*COMPLAINTS["questions"], added]}
    publish_rule(complaints.actor("admin"), draft=draft, reason="To sort the queue.")
    for coder in ("coder", "coder2"):
        answer(complaints, "x", by=coder, urgent="now")
    return complaints


@pytest.mark.parametrize(
    "page", ["confusion", "thresholds", "sensitivity", "history", "cell_changes", "monitoring"]
)
def test_a_page_keeps_its_question_in_every_link_to_figures_and_sentences(urgent, page):
    shown = visit(urgent, page, question="urgent").text
    body = re.sub(
        r'<nav class="switch" aria-label="Questions">.*?</nav>', "", shown[shown.index("<main") :], flags=re.S
    )
    addresses = set(map(html.unescape, re.findall(r'href="([^"]*)"', body)))

    assert addresses
    assert [each for each in addresses if "question=urgent" not in each] == []
    assert all('name="question"' in form for form in re.findall(r"<form (?!method).*?</form>", body, re.S))


def test_a_later_question_has_its_own_table_and_history(urgent):
    assert cells(downloaded(urgent, "confusion", "confusion", question="urgent")[0]) == (1, 0, 0, 0)
    assert list(map(cells, downloaded(urgent, "history", "history", question="urgent"))) == [(1, 0, 0, 0)]
    assert [row["now"] for row in downloaded(urgent, "cell_changes", "changes", question="urgent")] == ["tp"]
    assert "does not route on this question" in words(visit(urgent, "confusion", question="urgent"))
    assert_counts_open_as_many_sentences(urgent, "confusion", question="urgent")


@pytest.mark.parametrize(
    ("page", "field"), [("confusion", "as_of"), ("label_table", "as_of"), ("cell_changes", "from")]
)
def test_a_date_that_does_not_exist_is_refused_at_its_field(desk, page, field):
    shown = visit(desk, page, **{field: "2027-02-31"})

    assert shown.status_code == 422
    assert 'value="2027-02-31"' in shown.text
    assert "“2027-02-31” is neither" in shown.context["moments"].errors[field][0]
