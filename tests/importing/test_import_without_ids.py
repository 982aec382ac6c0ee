import pytest

from annotations.models import CoderLabel, Sentence
from tests.desk import command

pytestmark = pytest.mark.django_db


@pytest.fixture
def bring(tmp_path):
    def bring(*lines):
        (tmp_path / "texts.csv").write_text("\n".join(lines), newline="")
        command(
            "import_labels",
            tmp_path / "texts.csv",
            "--corpus",
            "mine",
            "--labels",
            "bad,good",
            "--target",
            "bad",
        )
        return list(Sentence.objects.order_by("id").values_list("text", "document", "record_id"))

    return bring


def test_a_file_with_one_more_row_in_another_order_adds_that_row(bring):
    first = bring("text", "One.", "Two.")
    second = bring("text", "Three.", "Two.", "One.")
    assert (second[:2], [text for text, *_ in second[2:]]) == (first, ["Three."])
    assert bring("text", "One.", "Two.") == bring("text", "Three.", "Two.", "One.") == second


def test_a_text_is_stored_as_often_as_one_file_has_it(bring):
    assert len(bring("text", "Thanks.", "Thanks.")) == 2
    assert len(bring("text", "Thanks.", "Thanks.", "Thanks.")) == 3
    assert len(bring("text", "Thanks.")) == 3


def test_the_same_texts_in_another_document_are_other_sentences(bring):
    bring("text,document", "Thanks.,monday")
    stored = bring("text,document", "Thanks.,tuesday")
    assert [document for _, document, _ in stored] == ["monday", "tuesday"]


@pytest.mark.parametrize("step", [1, -1])
def test_adding_or_dropping_the_document_column_adds_no_sentence(bring, step):
    first, second = [("text", "One.", "Two."), ("text,document", "Two.,monday", "One.,monday")][::step]
    assert bring(*first) == bring(*second)


def test_sentences_are_found_whatever_ids_and_line_ends_they_were_stored_with(bring):
    first = bring("id,text,document", '0123456789ab-0001,"Two\nlines.",monday')
    assert bring("text,document", '"Two\r\nlines.",monday') == first


def test_the_same_text_in_another_split_is_another_sentence(bring):
    bring("text,coder1,split", "Thanks.,bad,train", "One.,good,train")
    bring("text,coder1,split", "Thanks.,good,test", "Two.,good,test")
    thanks = CoderLabel.objects.filter(sentence__text="Thanks.").order_by("id")
    assert list(thanks.values_list("sentence__split", "label")) == [("train", "bad"), ("test", "good")]
    assert len(bring("text", "Two.", "One.")) == 4
