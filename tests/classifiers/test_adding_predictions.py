import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.actions.importing.withdrawals import withdraw_import
from annotations.problems import BadFile
from annotations.queries.classifiers.evaluation import locked_test
from annotations.queries.figures.confusion import confusion
from annotations.queries.importing.passport import passports
from annotations.web.classifiers.import_predictions import PredictionsForm
from tests.builders.hand_over import moved
from tests.builders.model_labels import bare_texts, bring, confirm, more_texts, queue, reference, route
from tests.builders.predictions import lock
from tests.builders.versions import revise
from tests.desk import command, record

pytestmark = pytest.mark.django_db
SCORES = {"columns": "id,score"}


@pytest.fixture
def feed():
    desk = bare_texts()
    bring(desk, "a,0.6", "b,0.9", "c,0.1", "d,0.7", **SCORES)
    route(desk)
    more_texts(desk, "efg")
    return desk


def test_a_second_days_texts_and_scores_join_the_first_days_queue(feed, tmp_path):
    confirm(feed, "d")
    assert queue(feed) == ["a", "b"]
    before, file = feed.corpus.head, tmp_path / "tuesday.csv"
    file.write_text("id,score\ne,0.8\nf,0.2\nb,0.9\n")
    said = command("import_predictions", file, "--corpus", feed.slug, "--model", "llm", "--add")
    assert said == "Predictions added to llm@1: 2.\n"
    assert queue(feed) == ["a", "b", "e"]
    assert queue(feed, "order=score") == ["b", "e", "a"]
    assert (feed.see("e").standing.sent, feed.see("e", before).standing.sent) == (True, None)
    assert confusion(feed.reading(before)).excluded_by["no_prediction"] == 3
    assert confusion(feed.reading()).excluded_by["no_prediction"] == 1
    assert len(passports(feed.reading())) == 2
    copy = moved(feed, tmp_path)
    assert (feed.faults(), copy.faults(), copy.see("e").standing.score) == ([], [], 0.8)


def test_it_goes_to_the_version_that_routes_and_a_repeat_changes_nothing(feed):
    second, _notes = bring(feed, "a,0.1", **SCORES)
    assert "The policy still routes by llm@1" in second.describe()[-1]
    answers = [feed.api("admin", "models/llm/predictions?add=true", [{"id": "e", "score": 1}]) for _ in "12"]
    assert [(each.status_code, each.json()["version"]) for each in answers] == [(201, 1), (200, 1)]
    assert bring(feed, "f,0.9", model="llm@2", add=True, **SCORES)[0].model.version == 2
    assert bring(feed, "f,0.9", model="other", add=True, **SCORES)[0].model.full_name == "other@1"
    assert queue(feed) == ["a", "b", "d", "e"]


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        ("id,score", ["e,0.9", "a,0.1"], "line 3.*another prediction for “a”"),
        ("id,label", ["e,bad"], "holds scores"),
    ],
)
def test_a_file_that_does_not_fit_the_version_is_refused_whole(feed, columns, rows, message):
    head = feed.corpus.head
    with pytest.raises(BadFile, match=message):
        bring(feed, *rows, columns=columns, add=True)
    assert feed.corpus.head == head


def test_an_addition_is_withdrawn_alone_and_can_be_made_again(feed):
    wrong, _notes = bring(feed, "e,0.9", add=True, **SCORES)
    bring(feed, "f,0.9", add=True, **SCORES)
    assert queue(feed) == ["a", "b", "d", "e", "f"]
    page = feed.client("admin").get(feed.url("withdraw_import", wrong.entry.number)).text
    assert "Predictions that leave llm@1: 1." in page
    withdraw_import(feed.actor("admin"), number=wrong.entry.number, reason="Wrong file.")
    assert queue(feed) == ["a", "b", "d", "f"]
    bring(feed, "e,0.1", add=True, **SCORES)
    assert (feed.see("e").standing.score, feed.see("e", wrong.entry.number).standing.score) == (0.1, 0.9)
    assert feed.faults() == []


def test_adding_to_a_locked_version_changes_no_locked_result(feed):
    feed.add([record(name, reference="bad", split="test") for name in "xy"])
    bring(feed, "x,0.9", add=True, **SCORES)
    lock(feed, "llm")
    bring(feed, "y,0.1", add=True, **SCORES)
    locked = locked_test(feed.reading())
    assert (locked.then.table.cells, locked.moved) == ((1, 0, 0, 0), False)
    assert any("added after the lock" in each for each in confusion(feed.reading(), "test").caveats)


def test_the_page_proposes_adding_to_the_version_that_routes(feed):
    def sent(**data):
        return PredictionsForm(feed.reading(), data, {"file": SimpleUploadedFile("f.csv", b"id,score")})

    bring(feed, "a,0.1", **SCORES)
    assert PredictionsForm(feed.reading())["add_to"].value() == "llm@1"
    form = sent(add_to="llm@1")
    assert form.is_valid()
    assert (form.options["model"], form.options["add"]) == ("llm@1", True)
    assert list(sent(add_to="llm@1", model="other").errors) == list(sent(add_to="").errors) == ["model"]


def test_a_label_that_came_into_the_rule_can_be_added_on_the_next_day():
    desk = bare_texts()
    assert bring(desk, "a,bad,0.9,")[0].describe()[0] == "Model llm, version 1. Labels: 1."
    revise(desk, add=["spam"])
    bring(desk, "b,spam,0.9,", add=True)
    confirm(desk, "b")
    assert reference(desk, "b")[0] == "spam"


def test_a_file_whose_ids_fit_but_whose_texts_do_not_is_refused():
    desk = bare_texts()
    texts = ["Where is my new card?", "What rate do you use?", "My PIN is blocked."]
    desk.add([record(str(n), text=text, split="") for n, text in enumerate(texts)], has_references=False)

    def bring_texts(given):
        return bring(desk, *(f"{n},{text},bad" for n, text in enumerate(given)), columns="id,text,label")

    with pytest.raises(BadFile, match="texts are not those of the sentences with these ids, such as “0”"):
        bring_texts(texts[1:] + texts[:1])
    imported, notes = bring_texts([text.upper().strip("?.") for text in texts])
    assert (imported.entry.facts["predictions"], notes) == (3, [])


def test_neither_a_name_in_capitals_nor_a_second_model_diverts_the_next_day():
    desk = bare_texts(target=())
    bring(desk, "a,bad,0.9,")
    assert bring(desk, "b,bad,0.9,", model="LLM", add=True)[0].model.full_name == "llm@1"
    assert PredictionsForm(desk.reading())["add_to"].value() == "llm@1"
    bring(desk, model="rival")
    assert PredictionsForm(desk.reading())["add_to"].value() == ""
