import pytest

from annotations.codebook.question import KEY_SEPARATOR
from annotations.models import Corpus
from tests.desk import Desk
from tests.importing.uploads import Upload, jobs_run_in_this_process  # noqa: F401
from tests.installation import ROOT

team = Desk("team")
ROWS = """id,before,text,coder,tone,topic.price,topic.delay
1,How was it?,Late and dear.,Ana,bad,1,1
1,How was it?,Late and dear.,Ivo,bad,0,1
2,And yours?,Lovely.,Ana,good,1,0
2,And yours?,Lovely.,Ivo,good,0,0
"""
ROLES = {"column-1": "context", "column-4": "another"}
ONLY_IF_BAD = {"q1-when": [f"tone{KEY_SEPARATOR}bad"]}


def two_questions(desk):
    upload = Upload(desk, ROWS)
    upload.send("update", ROLES)
    return upload


def answers(record_id):
    return {
        seen.reading.question.name: sorted(label.name for label in seen.standing.labels)
        for seen in team.see(record_id).under_every_question
    }


def test_one_question_shows_no_names_or_conditions_and_needs_no_target(desk):
    upload = Upload(desk, "text,coder1,coder2\nOne.,Negative,Negative\nTwo.,Positive,Positive\n")
    assert not any(word in upload.page.text for word in ("question-names", "Condition", "Question:"))
    result = upload.send("import", {"target-0": False})
    assert team.reading().question.target == ()
    assert "Import finished" in result.text
    assert "confusion table" not in result.text.lower().split("<main")[1]


def test_questions_context_and_a_condition_are_mapped_in_one_go(desk):
    upload = two_questions(desk)
    assert list(upload.holds().values())[4:] == ["label tone", "ticks topic", "ticks topic"]
    again = upload.send("import", ONLY_IF_BAD | {"target-0": True})
    assert "rules the question out: 1." in again.text
    assert not Corpus.objects.filter(slug="team").exists()
    upload.send("import")
    tone, topic = team.reading().codebook.questions
    assert (tone.target, topic.kind, topic.parent, topic.when) == (("bad",), "several", tone.key, ("bad",))
    assert answers("1")["topic"] == ["topic.delay", "topic.price | topic.delay"]
    assert answers("2") == {"tone": ["good", "good"], "topic": []}
    assert list(team.see("1").context) == [("before", "How was it?")]


def test_columns_of_0_and_1_are_proposed_as_questions_and_do_not_mislead_about_others(desk):
    upload = Upload(
        desk, "text,rater,round,tone.bad,tone.good,topic.a,topic.b\nOne.,Ana,0,1,0,1,1\nTwo.,Ana,1,0,1,0,0\n"
    )
    assert list(upload.holds().values()) == ["text", "coder", "", *["ticks tone"] * 2, *["ticks topic"] * 2]
    assert [question.kind for question in upload.page.context["shown"].new_questions] == ["one", "several"]


def test_a_renamed_question_keeps_its_place_its_choices_and_its_dependants(desk):
    upload = two_questions(desk)
    upload.send("update", ONLY_IF_BAD | {"target-0": True, "question-4": "verdict"})
    upload.send("import")
    verdict, topic = team.reading().codebook.questions
    assert (verdict.name, verdict.target, topic.when) == ("verdict", ("bad",), ("bad",))


def test_lists_in_a_cell_are_split_once_the_kind_says_so(desk):
    upload = Upload(desk, "text,label\nOne.,price; delay\nTwo.,delay\nThree.,staff\n")
    assert "Nothing is stored yet" in upload.send("import", {"kind": "several"}).text
    assert upload.page.context["shown"].uses == {"label": {"delay": 2, "price": 1, "staff": 1}}
    upload.send("import")
    assert set(team.reading().question.by_key) == {"delay", "price", "staff"}


def test_a_kind_that_does_not_fit_the_file_can_be_taken_back(desk):
    upload = two_questions(desk)
    assert "cannot be imported yet" in upload.send("update", {"q1-kind": "one"}).text
    assert "What will be added" in upload.send("update", {"q1-kind": "several"}).text


def test_add_data_remembers_the_columns_of_every_question(desk):
    first = two_questions(desk)
    holds = first.holds()
    first.send("import")
    upload = Upload(desk, ROWS.replace("Ivo", "Eva"), team.url("add_data"))
    assert (upload.holds(), upload.page.context["questions"]) == (holds, [])
    upload.send("import")
    assert [len(given) for given in answers("1").values()] == [3, 3]


def test_add_data_adds_a_question_under_a_condition(desk):
    Upload(desk, "id,text,final\n1,One.,bad\n2,Two.,good\n").send("import")
    upload = Upload(desk, "id,text,final,urgent\n1,One.,bad,yes\n2,Two.,good,\n", team.url("add_data"))
    assert "New question: urgent" in upload.send("update", {"column-3": "another"}).text
    upload.send("update", {"q1-when": [f"label{KEY_SEPARATOR}bad"], "q1-more": "no"})
    assert team.corpus.rule.version == 1
    upload.send("import")
    label, urgent = team.reading().codebook.questions
    assert (label.name, list(urgent.by_key), urgent.when) == ("label", ["yes", "no"], ("bad",))


def test_columns_for_each_coder_and_question_are_given_to_the_same_coders(desk):
    upload = Upload(desk, "id,text,tone_Ana,tone_Ivo,topic_Ana,topic_Ivo\n1,One.,bad,good,price,delay\n")
    upload.send("update", {f"column-{at}": "coders" if at < 4 else "another" for at in range(2, 6)})
    upload.send("import")
    assert answers("1") == {"tone": ["bad", "good"], "topic": ["delay", "price"]}
    assert {coding.coder for seen in team.see("1").under_every_question for coding in seen.codings} == {
        "Ana",
        "Ivo",
    }


@pytest.mark.parametrize("file", ["label_studio_multi_label.json", "doccano_multi_label.zip"])
def test_another_tools_multiple_choice_needs_no_mapping(desk, file):
    upload = Upload(desk, (ROOT / "tests" / "formats" / "exports" / file).read_bytes())
    assert "Import finished" in upload.send("import").text
    assert any(question.takes_several for question in team.reading().codebook.questions)


def test_a_condition_rests_on_one_question(desk):
    upload = Upload(desk, "text,a,b,c\nOne.,x,x,x\nTwo.,y,y,y\n")
    upload.send("update", dict.fromkeys(["column-1", "column-2", "column-3"], "another"))
    refused = upload.send("update", {"q2-when": [f"a{KEY_SEPARATOR}x", f"b{KEY_SEPARATOR}x"]})
    assert (refused.status_code, list(refused.context["questions"][2].errors)) == (422, ["when"])


@pytest.fixture
def imported(desk):
    upload = two_questions(desk)
    upload.send("update", ONLY_IF_BAD)
    return upload.send("import")


def test_our_export_of_several_questions_needs_no_mapping(desk, imported):
    export = desk.client("admin").get(team.url("export_labels", "csv"))
    Upload(desk, b"".join(export.streaming_content)).send("import")
    assert Desk("team-2").reading().codebook == team.reading().codebook


def test_the_result_and_the_passport_count_each_question(desk, imported):
    assert [reading.question.name for reading, _passport in imported.context["passports"]] == [
        "tone",
        "topic",
    ]
    page = desk.client("admin").get(team.url("passport"), {"question": "topic"})
    (row,) = page.context["passports"][0].splits
    assert (row.sentences, row.not_asked, row.without_reference) == (2, 1, 1)
    assert "Context for coders" in page.text
