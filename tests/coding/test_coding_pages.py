import re

import pytest

from annotations.actions.importing.parlasent import import_parlasent
from annotations.queries.coding.pool import Pool
from tests.desk import Desk, record
from tests.pages import unformatted

AS_SCRIPT = {"Accept": "application/json"}


def raw_desk(slug="desk"):
    return Desk.with_small_corpus([record(name) for name in "abc"], slug=slug, has_references=False)


@pytest.fixture
def raw(db):
    return raw_desk()


def on_screen(response):
    return re.search(r'id="sentence"[^>]*>(.*?)<', response.text)[1]


def test_without_a_script_a_coder_labels_undoes_and_skips(raw):
    client, url = raw.client("coder"), raw.url("coding")

    def send(**form):
        return client.post(url, form, follow=True)

    assert "Start coding" in client.get(url).text
    assert on_screen(send(step="start")) == "Text of a."
    labelled = send(sentence=raw.id("a"), label="Negative", text="Harsh.")
    assert (on_screen(labelled), labelled.context["previous"]["card"]["id"]) == ("Text of b.", raw.id("a"))
    assert on_screen(send(sentence=raw.id("a"), step="undo")) == "Text of a."
    assert raw.see("a").codings == ()
    for record_id in "abc":
        skipped = send(sentence=raw.id(record_id), step="skip")
    assert (on_screen(skipped), skipped.context["finished"]) == ("", True)
    assert on_screen(send(step="start")) == "Text of a."


def test_a_label_sent_twice_is_saved_once(raw):
    client, url = raw.client("coder"), raw.url("coding")
    client.post(url, {"step": "start"})
    head, form = raw.corpus.head, {"sentence": raw.id("a"), "label": "Negative", "request_key": "once"}
    first, again = (client.post(url, form, headers=AS_SCRIPT).json() for _ in range(2))
    assert first == again == {"cards": [{"id": raw.id(name), "text": f"Text of {name}."} for name in "bc"]}
    assert raw.corpus.head == head + 1


def test_a_coder_cannot_add_a_vote_to_a_sentence_that_was_not_handed_out(desk):
    form = {"sentence": desk.id("fn"), "label": "Negative"}
    assert desk.client("coder").post(desk.url("coding"), form).status_code == 403
    assert len(desk.see("fn").codings) == 2


def test_all_that_a_coder_is_shown_is_the_same_whether_or_not_the_other_coder_agreed(db):
    def shown(slug, others_label):
        desk = raw_desk(slug)
        desk.code("a", others_label, by="coder2", note=others_label)
        client, url, first = desk.client("coder"), desk.url("coding"), desk.id("a")
        label = {"sentence": first, "label": "Negative", "request_key": "one"}
        responses = [
            client.post(url, {"step": "start"}, follow=True),
            client.post(url, label, follow=True),
            client.post(url, {**label, "label": "Positive"}),
            client.get(desk.url("overview")),
            client.post(url, {"sentence": first, "step": "undo"}, follow=True),
        ]
        varying = rf'{slug}|(token|request_key|sentence)" value="[^"]*|"id": \d+|<time.*?</time>|=\d+'
        return [
            (response.status_code, re.sub(varying, "", unformatted(response.text))) for response in responses
        ]

    assert shown("concord", "Negative") == shown("discord", "Positive")


@pytest.mark.parametrize("name", ["reconciliation", "second_look", "recode_worklist", "coding_setup"])
def test_the_other_coding_pages_are_closed_to_a_coder(raw, name):
    assert raw.client("coder").get(raw.url(name)).status_code == 403
    assert raw.client("admin").get(raw.url(name)).status_code == 200


def test_the_adjudicator_sees_both_notes_and_keeps_a_refused_reason(raw):
    raw.code("a", "Negative", note="An accusation.")
    raw.code("a", "Positive", by="coder2", note="<b>Praise</b>")
    client, url = raw.client("adjudicator"), raw.url("reconcile", raw.id("a"))
    page = client.post(raw.url("reconciliation"), follow=True).text
    assert "An accusation." in page
    assert "&lt;b&gt;Praise" in page
    refused = client.post(url, {"text": "It is irony."})
    assert (refused.status_code, "It is irony." in refused.text) == (422, True)
    client.post(url, {"label": "M_Negative", "text": "It is irony."})
    assert raw.see("a").standing.reference.name == "M_Negative"


def test_an_admin_sets_how_many_coders_a_sentence_gets(raw):
    page = raw.client("admin").post(raw.url("coding_setup"), {"coders": "3"}, follow=True)
    assert raw.corpus.coders_per_sentence == 3
    assert "no sentence can be finished" in page.text


def test_parlasent_needs_no_coding(db, parlasent_dir):
    corpus = import_parlasent(None, sorted(parlasent_dir.glob("ParlaSent_BCS*.jsonl"))).corpus
    assert len(Pool(corpus, "coder")) == 0
