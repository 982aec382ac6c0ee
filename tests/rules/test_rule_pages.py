import orjson
import pytest
from django.contrib.auth.models import User

from annotations.actions.disputes.objections import decide_objection
from annotations.actions.rules.rules import publish_rule
from annotations.limits import MOST_LABELS
from tests.builders.forms import Form
from tests.builders.predictions import predict
from tests.builders.versions import revise


@pytest.fixture
def editor(desk):
    return Form(desk.client("admin").get(desk.url("new_rule")))


def names(desk):
    return [label.name for label in desk.reading().question.labels]


@pytest.mark.parametrize(("page", "field"), [("new_rule", "definition__6"), ("new_policy", "purpose")])
def test_a_draft_outlives_the_session_in_which_it_was_written(desk, page, field):
    client = desk.client("admin")
    draft = Form(client.get(desk.url(page)))
    client.logout()
    draft.press("preview", **{field: "An hour’s work."})
    client.force_login(User.objects.get(username="admin"), "django.contrib.auth.backends.ModelBackend")
    back = Form(client.get(desk.url(page)))
    assert back[field] == ["An hour’s work."] and "Your session had ended" in back.html
    assert "Your session had ended" not in client.get(desk.url(page)).text


def test_a_draft_is_there_after_going_back_for_its_author_until_it_is_discarded(desk, editor):
    preview = (
        editor.press("add").on_label("retire", "P_Neutral", name__7="Ironic", kind="one").press("preview")
    )
    client = preview.response.client
    assert preview.response.request["REQUEST_METHOD"] == "GET"
    back = Form(client.get(desk.url("new_rule")))
    assert (back["name__7"], back["kind"]) == (["Ironic"], ["one"])
    assert "<strong>P_Neutral</strong> is retired" in back.html
    assert "Ironic" not in desk.client("admin").get(desk.url("new_rule")).text
    back.press("discard")
    assert "Ironic" not in client.get(desk.url("new_rule")).text


def test_reloading_the_editor_repeats_no_step(desk, editor):
    client = editor.press("add").response.client
    assert [client.get(desk.url("new_rule")).text.count("label-card") for _ in range(2)] == [7, 7]


def test_a_kept_draft_warns_of_a_version_published_since(desk, editor):
    client = editor.press("preview", instructions="Mine.").response.client
    revise(desk, add=["Ironic"])
    back = Form(client.get(desk.url("new_rule")))
    assert (back.response.status_code, back.values["instructions"]) == (409, ["Mine."])


def test_a_version_can_change_only_whether_the_labels_are_a_scale(desk, editor):
    preview = editor.press("preview", kind="one")
    assert "<ins>Choose one; the labels have no order</ins>" in preview.html
    client = preview.press("publish", text="They are topics.").response.client
    assert not desk.reading().question.is_scale
    assert client.get(desk.url("new_rule")).status_code == 200


def test_labels_are_added_renamed_moved_and_retired_in_one_version(desk, editor):
    editor = editor.press("add", name__1="Hostile").on_label("move", "", name__7="Ironic", position__7="2")
    preview = editor.on_label("retire", "P_Neutral").press("preview").press("edit").press("preview")
    assert "2 sentences would be read differently" in preview.html
    assert desk.corpus.rule.version == 1
    assert preview.press("publish", text="Clearer.").response.redirect_chain == [(desk.url("rule", 2), 302)]
    assert names(desk) == ["Hostile", "Ironic", "M_Negative", "N_Neutral", "M_Positive", "Positive"]


def test_an_untouched_form_is_no_new_version(editor):
    assert "Nothing differs" in editor.press("add").press("preview").html


def test_a_merge_needs_a_label_that_stays(editor):
    merging = editor.on_label("merge", "M_Negative")
    refused = merging.on_label("retire", "Negative", heir__2=editor.number("label", "Negative")).press(
        "preview"
    )
    assert refused.response.context["editor"].labels[1].errors == {"heir": ["Choose a label"]}


def test_an_edit_after_the_preview_is_previewed_before_it_is_published(desk, editor):
    angry = editor.press("preview", name__1="Angry")
    hostile = angry.press("edit").press("preview", name__1="Hostile")
    again = hostile.press("publish", cards=angry["cards"], text="Clearer.")
    assert ("Not published yet" in again.html, desk.corpus.rule.version) == (True, 1)
    again.press("publish")
    assert names(desk)[0] == "Angry"


def test_a_double_submit_publishes_once(desk, editor):
    preview = editor.on_label("merge", "M_Negative").press(
        "preview", heir__2=editor.number("label", "Negative")
    )
    for _ in range(2):
        assert preview.press("publish", text="Alike.").response.redirect_chain == [(desk.url("rule", 2), 302)]
    assert desk.corpus.rule.version == 2


@pytest.mark.parametrize("step", ["add", "preview", "publish"])
def test_an_out_of_date_draft_is_refused_and_kept(desk, editor, step):
    preview = editor.press("preview", instructions="Mine.")
    revise(desk, drop={"Positive": "M_Positive"}, add=["Ironic"])
    refused = preview.press(step, text="My reason.")
    assert refused.response.status_code == 409
    assert (refused.values["instructions"], refused.values["text"]) == (["Mine."], ["My reason."])
    refused.press("preview").press("publish")
    assert desk.corpus.rule.codebook.instructions == "Mine."
    assert "Ironic" in names(desk)


def test_the_preview_says_when_the_votes_do_not_follow_the_target(editor):
    assert "The target changes, but the votes do not." in editor.press("preview", target__3="on").html


def test_the_editor_takes_the_largest_rule(desk):
    revise(desk, add=[f"Topic {number}" for number in range(MOST_LABELS - 6)])
    editor = Form(desk.client("admin").get(desk.url("new_rule")))
    assert "at most 500 labels" in editor.press("add").press("preview", name__21="One more").html


def test_flagged_cases_are_listed_beside_the_editor(desk):
    desk.decide(desk.object("tn", "Negative"), text="An ordinary case.")
    case = desk.object("fn", "N_Neutral")
    decide_objection(
        desk.actor("adjudicator"), objection_id=case, outcome="rejected", reason="Irony?", rule_gap=True
    )
    html = desk.client("admin").get(desk.url("new_rule")).text
    assert "Irony?" in html and "An ordinary case." not in html


def test_a_coder_reads_the_rule_but_no_reason_and_no_policy(desk):
    revise(desk, add=["Ironic"], reason="See the reference of tp-both.")
    coder, auditor = desk.client("coder"), desk.client("auditor")
    for url in (desk.url("rules"), desk.url("rule", 2)):
        assert "tp-both" in auditor.get(url).text
        assert "Version 2" in coder.get(url).text.title() and "tp-both" not in coder.get(url).text
    assert {coder.get(desk.url(page)).status_code for page in ("policies", "new_rule", "new_policy")} == {403}
    assert coder.get(desk.url("rule", 3)).status_code == 404


def test_any_two_versions_are_compared_word_by_word(desk):
    revise(desk, edit={"Positive": {"definition": "Wholly or mainly <b>glad</b>, grateful or hopeful."}})
    revise(desk, drop={"M_Negative": "Negative"})
    html = desk.client("coder").get(desk.url("compare_rules"), {"from": 3, "to": 1}).text
    assert "mainly <del>approving, </del><ins>&lt;b&gt;glad&lt;/b&gt;, </ins>grateful" in html
    assert "merged into Negative" in html


def test_a_downloaded_version_can_be_edited_and_published(desk):
    response = desk.client("admin").get(desk.url("rule_file", 1))
    draft = orjson.loads(b"".join(response.streaming_content))
    draft["labels"][-1]["name"] = "Glad"
    publish_rule(desk.actor("admin"), draft=draft, reason="Shorter.")
    assert desk.see("tn").standing.reference.name == "Glad"


def test_each_label_links_to_the_version_that_it_was_given_under(desk):
    revise(desk, drop={"M_Negative": "Negative"})
    desk.decide(desk.object("tp-both", "Positive"))
    html = desk.client("reviewer").get(desk.url("sentence", desk.id("tp-both"))).text
    coders, reference = html.split('<dl class="labels">')[1].split("</dl>")[0].split('class="reference"')
    assert coders.count(desk.url("rule", 1)) == 2 and "given as M_Negative" in coders
    assert desk.url("rule", 2) in reference


def test_a_policy_starts_from_the_link_and_is_previewed_then_published(desk):
    form = Form(desk.client("admin").get(desk.url("new_policy"), {"threshold": "1"}))
    preview = form.response.context["preview"]
    assert (preview.before.load["sent"], preview.after.load["sent"]) == (5, 3)
    again = form.press("publish", min_coders="1", purpose="Triage.", text="Too many.")
    assert "Not published yet" in again.html
    again.press("publish")
    assert (desk.corpus.policy.min_coders, desk.cells()) == (1, (1, 1, 2, 2))
    assert "Too many." in desk.client("auditor").get(desk.url("policies")).text


def test_an_out_of_date_policy_is_refused_and_kept(desk):
    form = Form(desk.client("admin").get(desk.url("new_policy"), {"threshold": "1"}))
    revise(desk, add=["Ironic"])
    refused = form.press("publish", purpose="Triage.", text="Too many.")
    assert (refused.response.status_code, desk.corpus.policy.version) == (409, 1)
    assert (refused.values["purpose"], refused.values["threshold"]) == (["Triage."], ["1.0"])


def test_a_policy_routes_by_a_model_and_then_by_votes_again(desk):
    predict(desk)
    form = Form(desk.client("admin").get(desk.url("new_policy"), {"model": "tone", "threshold": "0.3"}))
    assert form.values["model"] == ["tone@1"]
    # The test split's score of 0.83 stays withheld.
    assert form.response.context["preview"].after.load["sent"] == 4
    form.press("publish", purpose="Triage.", text="No coders are left.")
    assert desk.cells() == (3, 1, 0, 2)
    assert "The model tone, version 1" in desk.client("auditor").get(desk.url("policies")).text
    form = Form(desk.client("admin").get(desk.url("new_policy")))
    form.press("preview", model="").press("publish", text="The coders are back.")
    assert (desk.cells(), desk.faults()) == ((2, 2, 1, 1), [])
