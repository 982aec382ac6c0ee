"""Reading a page of figures as a person would."""

import csv
import html
import re


def visit(desk, page, by="auditor", **params):
    return desk.client(by).get(desk.url(page), params)


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def downloaded(desk, page, table, **params):
    content = visit(desk, page, csv=table, **params).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(content.splitlines()))


def cells(row):
    return tuple(int(row[cell]) for cell in ("tp", "fp", "fn", "tn"))
