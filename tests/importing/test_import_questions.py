import json

import pytest
from django.core.management import CommandError

from annotations.actions.importing.label_imports import import_labels
from annotations.codebook.question import NOT_ASKED
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.kept_columns import Chosen, carried_over
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.models import CoderLabel, Corpus, Reference, Sentence
from annotations.models.sentence import unpack_context
from tests.desk import command

pytestmark = pytest.mark.django_db

TURNS = """before,text,coder,calm,rude,staff,delay
Hello.,Fine.,ana,1,0,0,0
Hello.,Fine.,ivo,1,0,1,0
Sorry.,Fine.,ana,1,0,0,0
Sorry.,Fine.,ivo,0,1,0,0
Sorry.,Fine.,ana,0,1,1,1
"""
TONE = "--context before --question tone --kind scale --label calm,rude --target rude"
TOPIC = "--context before --question topic --kind several --label staff,delay --when tone=rude"


@pytest.fixture
def bring(tmp_path):
    def bring(content, flags="", *more):
        (tmp_path / "file").write_text(content, "utf-8")
        return command("import_labels", tmp_path / "file", "--corpus", "mine", *flags.split(), *more)

    return bring


def questions():
    return Corpus.objects.get().rule.codebook.questions


def answers(position=0):
    question = questions()[position]
    rows = CoderLabel.objects.filter(question=question.key).order_by("sentence", "coder", "id")
    return [(coder, question.name_now(key)) for coder, key in rows.values_list("coder", "label")]


def test_a_second_import_adds_a_conditional_question_to_the_same_sentences(bring):
    bring(TURNS, TONE)
    assert "New in rule version 2: topic" in bring(TURNS, TOPIC)
    contexts = Sentence.objects.order_by("id").values_list("context", flat=True)
    assert [dict(unpack_context(each)) for each in contexts] == [{"before": "Hello."}, {"before": "Sorry."}]
    assert answers() == [("ana", "calm"), ("ivo", "calm"), ("ana", "rude"), ("ivo", "rude")]
    assert [answer for _, answer in answers(1)] == [
        "not asked",
        "not asked",
        "staff | delay",
        "none of these",
    ]
    assert "Nothing to add" in bring(TURNS, TOPIC)
    command("verify_audit", "mine")


def test_a_repeated_coder_is_counted(tmp_path):
    (tmp_path / "file").write_text(TURNS + "Hello.,Fine.,ana,1,0,0,0\n")
    dataset = read_labels(
        tmp_path / "file", name="f", mapping=ColumnMapping(label="calm,rude", context=["before"])
    )
    assert "again: 2, and 1 of them with another answer" in str(dataset.notes[0])


def test_a_dry_run_or_a_refused_file_adds_no_question(bring):
    bring("id,text,label\n1,One.,bad\n2,Two.,good\n")
    head, topics = Corpus.objects.get().head, "id,text,topic\n1,One.,bus\n2,%s,tram\n"
    shown = bring(topics % "Two.", "--question topic --label topic --when label=bad --dry-run")
    assert "References: 2" in shown
    assert "confusion table" not in shown.lower()
    assert "New in rule version 2: topic" in shown
    with pytest.raises(CommandError, match="with a different text"):
        bring(topics % "Other.", "--question topic --label topic")
    with pytest.raises(CommandError, match="Say which labels of “label” call for “topic”"):
        bring(topics % "Two.", "--question topic --label topic --when label=worse")
    assert Corpus.objects.get().head == head


def test_one_file_gives_several_questions_by_the_same_coders(tmp_path):
    rows = ["text,tone_ana,tone_ivo,ana topic,ivo topic", "One.,bad,good,bus;tram,bus", "Two.,bad,bad,tram,"]
    (tmp_path / "file").write_text("\n".join(rows))
    topic = QuestionColumns("topic", ["ana topic", "ivo topic"])
    mapping = ColumnMapping("tone", ["tone_ana", "tone_ivo"], others=[topic])
    assert ColumnMapping.from_json(mapping.to_json() | {"content": ""}) == mapping
    dataset = read_labels(tmp_path / "file", name="f", mapping=mapping)
    import_labels(
        None, "mine", dataset, RuleChoices(others={"topic": RuleChoices(parent="tone", when=["bad"])})
    )
    assert [(each.name, each.kind, each.target) for each in questions()] == [
        ("tone", "one", ()),
        ("topic", "several", ()),
    ]
    assert answers(1) == [("ana", "bus | tram"), ("ivo", "not asked"), ("ana", "tram")]
    header = rows[0].split(",")
    assert (
        carried_over(Chosen(mapping, []), ColumnMapping(text="text"), header).others[0].coders == topic.coders
    )


@pytest.mark.parametrize(
    ("cell", "flags"),
    [
        ("tram#bus", ""),
        ("tram, bus", ""),
        ("['tram', 'bus']", ""),
        ('["Tram","bus"]', ""),
        ('{"choices":["tram","bus"]}', ""),
        ("tram; bus", "--kind several"),
    ],
)
def test_a_cell_may_list_labels(bring, cell, flags):
    alone = "" if flags else "Two.\tana\ttram\nThree.\tana\ttram\nFour.\tana\tbus\n"
    bring(f"text\tcoder\tlabel\nOne.\tana\t{cell}\n{alone}", flags)
    assert ([label.name for label in questions()[0].labels], answers()[0]) == (
        ["bus", "tram"],
        ("ana", "bus | tram"),
    )


def test_an_empty_list_is_an_answer_only_where_several_may_be_chosen(bring):
    def rows(*lists):
        return json.dumps([{"text": f"Text {n}.", "coder1": each} for n, each in enumerate(lists)])

    bring(rows(["a"], ["b"], []))
    bring(rows(["a", "b"], None, []), "--question more")
    assert (answers(), answers(1)) == (
        [("coder1", "a"), ("coder1", "b")],
        [("coder1", "a | b"), ("coder1", "none of these")],
    )
    with pytest.raises(
        CommandError, match=r"“a \| b” holds several labels, but this question takes only one"
    ):
        bring(rows(["a", "b"]))


def test_combinations_do_not_count_against_the_limit_on_labels(bring):
    names = [f"a rather long name for topic {number}" for number in range(10)]
    cells = (
        ";".join(name for bit, name in enumerate(names) if number >> bit & 1) for number in range(1, 1024)
    )
    bring("text,label\n" + "".join(f"Text {number}.,{cell}\n" for number, cell in enumerate(cells)))
    assert (len(questions()[0].labels), Reference.objects.values("label").distinct().count()) == (10, 1023)


def test_label_studios_csv_is_read_without_flags(bring):
    bring(
        'annotation_id,annotator,id,topic,text\n1,2,1,"{""choices"":[""bus"",""tram""]}",One.\n2,2,2,bus,Two.\n'
    )
    assert answers() == [("2", "bus | tram"), ("2", "bus")]


def test_each_label_that_prodigy_asked_about_is_a_question(bring):
    given = [(1, "LATE", "accept"), (1, "RUDE", "reject"), (2, "LATE", "reject"), (2, "RUDE", "ignore")]
    rows = (
        {"text": f"Text {n}.", "label": label, "answer": answer, "_input_hash": n, "_annotator_id": "ana"}
        for n, label, answer in given
    )
    bring("\n".join(map(json.dumps, rows)))
    assert [each.name for each in questions()] == ["LATE", "RUDE"]
    assert (answers(), answers(1)) == ([("ana", "yes"), ("ana", "no")], [("ana", "no")])
    assert not Reference.objects.exists()


def test_context_may_be_long_and_tells_sentences_apart(bring):
    bring(f"text,before,label\nYes.,{'word ' * 4000},a\nNo.,,b\n", "--context before")
    assert "New sentences: 2" in bring("text,before,label\nYes.,Other.,b\nYes.,,b\n", "--context before")
    assert "Nothing to add" in bring("text,label\nNo.,b\n")


def test_a_target_can_be_declined_and_a_label_with_a_comma_can_be_one(bring):
    assert "Target" not in bring("text,label\nOne.,spam\nTwo.,ham\n", "--target= --dry-run")
    thousands = 'text,label\nOne.,"1,000"\nTwo.,10\n'
    with pytest.raises(CommandError, match="""--target '"1,000"'"""):
        bring(thousands, "--target 1,000")
    assert "Target: 1,000" in bring(thousands, '--target "1,000"')


def test_new_and_absent_coders_are_named(bring):
    file = "id,text,coder1,%s\n1,One.,bad,good\n"
    bring(file % "coder2")
    assert "Nothing to add" in bring(file % "coder 2")
    assert "New coders: coder22. Earlier files had: coder1, coder2." in bring(file % "coder22")
    assert "whose labels stay: coder22." in bring(file % "coder2")


def test_a_column_called_label_does_not_replace_references_unasked(bring):
    bring("id,text,final\n1,One.,bad\n2,Two.,good\n")
    one_coders = "id,text,label\n1,One.,good\n"
    with pytest.raises(CommandError, match="came from the column “final”"):
        bring(one_coders)
    proposed = ColumnMapping(text="text", reference="label")
    earlier = Chosen(ColumnMapping(text="text", reference="final"), [])
    assert carried_over(earlier, proposed, ["text", "label"]).reference == ""
    assert "1 replaced" in bring(one_coders, "--reference label")


def test_a_sentence_with_a_rounded_id_is_known_by_its_whole_one(bring):
    bring("id,text,label\n1.36712E+18,One.,bad\n2,Two.,good\n")
    assert "Nothing to add" in bring("id,text,label\n1367118765432109876,One.,bad\n")
    assert "New sentences: 1" in bring("id,text,label\n1467118765432109876,One.,bad\n")


def test_a_real_codebook_gives_its_known_counts(multicoder_csv):
    abusive = "is_abuse.-1,is_abuse.-2,is_abuse.-3"
    types = "ableism homophobic intellectual racist sexist sex_harassment transphobic"
    shared = "--corpus conv --text user --context prev_agent,prev_user,agent --document conv_id"
    for flags in (
        f"--question abuse --kind scale --label is_abuse.1,is_abuse.0,{abusive} --target {abusive}",
        f"--question type --kind several --when abuse={abusive} --label type.{types.replace(' ', ',type.')}",
    ):
        command("import_labels", multicoder_csv.with_name("convabuse.csv"), *shared.split(), *flags.split())
    given = CoderLabel.objects.exclude(label=NOT_ASKED)
    assert [Sentence.objects.count(), *(given.filter(question=key).count() for key in (0, 1))] == [
        4185,
        12411,
        1962,
    ]
