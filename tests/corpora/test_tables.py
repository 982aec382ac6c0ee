"""The table behind every ordinary list."""

import re

import django_tables2 as tables
from django.template.loader import render_to_string

from annotations.web.tables import Listing, styled
from tests.pages import unformatted


class Words(Listing):
    rows_per_page = 2
    word = tables.Column("Word")
    uses = tables.Column("Uses", attrs=styled("number"))


ROWS = [{"word": word, "uses": uses} for word, uses in (("<b>", 2), ("a", 3), ("c", 1))]


def cells(rf, query):
    request = rf.get("/" + query)
    html = render_to_string("parts/table.html", {"table": Words(request, ROWS)}, request)
    return re.findall(r"<td[^>]*>(.*?)</td>", unformatted(html))


def test_a_list_is_sorted_and_paged_by_its_address_and_escapes_text(rf):
    assert cells(rf, "?sort=-uses") == ["a", "3", "&lt;b&gt;", "2"]
    assert cells(rf, "?sort=-uses&page=9") == ["c", "1"]


def test_the_address_cannot_ask_for_more_rows_or_an_unknown_order(rf):
    assert cells(rf, "?per_page=1000&sort=nothing") == ["&lt;b&gt;", "2", "a", "3"]
