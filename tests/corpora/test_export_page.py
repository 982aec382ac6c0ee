import csv
import html
import json
import re
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from annotations.queries.corpora import sentences


def text_of(response):
    return b"".join(response.streaming_content).decode("utf-8-sig")


def test_the_lists_buttons_download_every_sentence_that_its_filters_match(desk):
    client = desk.client("auditor")
    page = client.get(desk.url("sentences"), {"cell": "fp", "threshold": "1", "page": "1"}).text
    link = html.unescape(re.search(r'href="([^"]*labels\.jsonl[^"]*)"', page)[1])
    assert [json.loads(line)["record_id"] for line in text_of(client.get(link)).splitlines()] == ["fp-both"]


def test_a_search_narrows_the_download(desk):
    response = desk.client("admin").get(desk.url("export_labels", "csv"), {"q": "gradani"})
    assert [row["record_id"] for row in csv.DictReader(text_of(response).splitlines())] == ["tp-both"]


def test_a_download_is_read_in_parts_as_it_is_sent_and_stays_at_its_entry(desk, monkeypatch):
    monkeypatch.setattr(sentences, "ROWS_PER_READ", 2)
    response = desk.client("auditor").get(desk.url("export_labels", "csv"))
    desk.decide(desk.object("fp-both", "Negative"))
    rows = {row["record_id"]: row for row in csv.DictReader(text_of(response).splitlines())}
    assert (len(rows), rows["fp-both"]["reference"]) == (9, "N_Neutral")


@pytest.mark.parametrize("person", ["coder", "reviewer", "adjudicator"])
def test_only_auditors_and_admins_download(desk, person):
    client = desk.client(person)
    assert client.get(desk.url("export_labels", "csv")).status_code == 403
    assert "labels.csv" not in client.get(desk.url("sentences")).text


def test_exported_times_name_their_zone_whatever_the_servers_is(desk, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    rows = csv.DictReader(text_of(desk.client("auditor").get(desk.url("export_audit"))).splitlines())
    time = datetime.fromisoformat(next(rows)["time"])
    assert time.utcoffset() == timedelta(0)
    assert abs(timezone.now() - time) < timedelta(hours=1)
