import html
import re

from tests.builders.predictions import predict
from tests.builders.versions import route_by
from tests.pages import visit, words


def test_a_capacity_gives_the_lowest_threshold_that_fits_and_what_chance_would_catch(desk):
    page = words(visit(desk, "thresholds", capacity=3))
    assert "For a capacity of 3: threshold 1 Sent 2 Wrongly sent 1 Missed 2 Caught 1" in page
    assert "Random review would catch 0.9" in page  # 3 targets × 2 sent of 7 scored
    assert "For a capacity of 1: send nothing" in words(visit(desk, "thresholds", capacity=1))


def test_costs_give_the_cheapest_threshold_which_an_admin_can_take_to_a_policy(desk):
    predict(desk)
    asked = {"model": "tone", "fp_cost": 1, "fn_cost": 5}
    page = visit(desk, "thresholds", by="admin", **asked)
    assert "For the least total cost, 1: threshold 0.4" in words(page)
    assert desk.url("new_policy") + "?split=validation&amp;threshold=0.4&amp;model=tone%401" in page.text
    assert "Draft a policy" not in visit(desk, "thresholds", **asked).text


def test_two_votes_of_three_are_offered_as_a_threshold_that_sends_them(parties):
    assert "threshold 0.66 Sent 2" in words(visit(parties, "thresholds", capacity=2))


def test_a_threshold_found_on_the_votes_drafts_the_votes_while_a_model_routes(desk):
    predict(desk)
    route_by(desk, "tone")
    page = visit(desk, "thresholds", by="admin", model="@0", votes="Negative", capacity=2).text
    link = html.unescape(re.search(r'href="([^"]*)">Draft a policy', page)[1])
    form = desk.client("admin").get(link).context["form"]
    assert (form["model"].value(), form["threshold"].value(), form["votes"].value()) == ("", 1, ["Negative"])


def test_a_previewed_policy_is_kept_until_it_is_discarded(desk):
    admin, url = desk.client("admin"), desk.url("new_policy")
    draft = {
        "purpose": "Triage.",
        "threshold": "0.8",
        "min_coders": "2",
        "votes": "Negative",
        "text": "Fewer.",
    }
    assert admin.post(url, draft | {"step": "preview"}).url == url
    assert draft.items() <= admin.get(url).context["form"].data.dict().items()
    assert admin.get(url, {"threshold": 1}).context["form"]["threshold"].value() == 1
    assert admin.post(url, {"step": "discard"}, follow=True).context["form"]["threshold"].value() == 0.5
