"""A row for each coder, with a label, 0/1 columns and a yes or no."""

import pytest

from annotations.models import Corpus
from tests.importing.uploads import Upload, jobs_run_in_this_process  # noqa: F401

FILE = "id,text,coder,tone,topic_delay,topic_price,reply\n" + "".join(
    f"{n},Message {n}.,{coder},{('calm', 'cross')[n % 2]},{n % 2},{n // 2 % 2},{('yes', 'no')[n % 2]}\n"
    for n in range(8)
    for coder in ("Ana", "Ivo")
)


@pytest.fixture
def upload(desk):
    return Upload(desk, FILE)


def test_the_first_reading_finds_the_coder_and_the_ticks(upload):
    holds = upload.holds()
    assert [holds[name] for name in ("coder", "topic_delay", "topic_price")] == ["coder", "ticks", "ticks"]
    assert upload.page.context["shown"].problems == []


def test_the_obvious_choices_give_three_questions_and_no_target(upload):
    upload.send("update", {"column-3": "label", "column-6": "another"})
    assert upload.page.context["shown"].problems == []
    upload.send("import", {"corpus": "mine"})
    questions = Corpus.objects.get(slug="mine").rule.codebook.questions
    assert [(each.name, each.target) for each in questions] == [("tone", ()), ("topic", ()), ("reply", ())]


def test_columns_that_clash_are_named(upload):
    upload.send("update", {"column-3": "label"})
    upload.send("update", {"question-3": "topic"})
    assert "cannot answer the same question: tone; topic_delay, topic_price." in upload.page.text
