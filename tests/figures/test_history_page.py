import re
from datetime import timedelta

from django.utils import timezone

from tests.builders.versions import route_by
from tests.pages import drawing_in, visit


def test_history_is_plotted_against_time_with_its_policies_marked(desk, monkeypatch):
    later = timezone.now() + timedelta(days=10)
    monkeypatch.setattr(timezone, "now", lambda: later)
    route_by(desk, threshold=1)
    chart = drawing_in(visit(desk, "history").context["chart"])
    assert ">policy 2<" in chart
    assert re.search(r">\d+ [A-Z][a-z]{2}<", chart)
