"""Reading a page of figures as a person would."""

import csv
import html
import re
from base64 import b64decode


def visit(desk, page, by="auditor", **params):
    return desk.client(by).get(desk.url(page), params)


def unformatted(page):
    """A page's HTML without the line breaks and indentation of its templates."""
    return re.sub(r"\s*\n\s*", " ", re.sub(r"(?<=>)\s*\n\s*|\s*\n\s*(?=<)", "", page))


def drawing_in(chart):
    return b64decode(re.search(r'base64,([^"]*)', chart)[1]).decode()


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def downloaded(desk, page, table, **params):
    content = visit(desk, page, csv=table, **params).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(content.splitlines()))


def cells(row):
    return tuple(int(row[cell]) for cell in ("tp", "fp", "fn", "tn"))


def assert_counts_open_as_many_sentences(desk, page, **params):
    shown = unformatted(visit(desk, page, **params).text)
    links = re.findall(r'href="([^"]*/sentences/\?[^"]*)">(?:<b>[^<]*</b><small>|<b>)?(\d+)[ <]', shown)
    assert links
    client = desk.client("auditor")
    for url, size in set(links):
        listed = client.get(html.unescape(url)).context["table"].page.paginator.count
        assert listed == int(size), url
