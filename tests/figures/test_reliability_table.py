import csv

import pytest
from django.core.management import CommandError

from annotations.actions.coding.labels import code_sentence
from annotations.actions.rounds.rounds import add_round
from annotations.formats.export.paper_tables import as_latex, as_text
from annotations.models import Assignment
from annotations.queries.rounds.plans import Plan
from tests.builders.questions import add_answers
from tests.desk import Desk, command, record
from tests.pages import downloaded, visit, words

pytestmark = pytest.mark.django_db


def test_each_question_has_the_kappa_that_fits_its_coders_and_the_same_figures_everywhere():
    desk = Desk()
    tones = ["calm calm calm"] * 5 + ["calm cross cross"] * 2 + ["furious furious"] * 2 + ["calm"]
    replies = ["yes yes"] * 4 + ["no no"] * 4 + ["yes no", "no yes"]
    answers = {"tone": tones, "reply": replies}
    add_answers(
        desk, **{name: [record(f"s{n}", x) for n, x in enumerate(each)] for name, each in answers.items()}
    )
    desk.seat_the_cast()
    tone, about, reply = rows = downloaded(desk, "agreement", "reliability")
    assert (tone["n"], tone["coders"], tone["kappa"], about["n"], about["alpha"]) == ("9", "3", "", "0", "")
    assert float(tone["fleiss_kappa_low"]) < float(tone["fleiss_kappa"]) < float(tone["fleiss_kappa_high"])
    assert [float(reply[name]) for name in ("percent", "kappa", "ac1")] == pytest.approx([0.8, 0.6, 0.6])
    assert reply["fleiss_kappa"] == ""

    api, page = desk.api("auditor", "reliability").json(), visit(desk, "agreement")
    assert {name: content for name, _title, content in page.context["copies"]}.items() <= api.items()
    assert list(csv.DictReader(command("agreement", "desk", "--table", "csv").splitlines())) == rows
    assert "reply\t10\t2\t80.0% [" in command("agreement", "desk", "--table", "text")
    assert r"reply & 10 & 2 & 80.0\% [" in api["latex"] and r"Fleiss’ $\kappa$" in api["latex"]
    design = (
        "For “tone”, 9 of the 10 coded sentences (90.0%) were coded more than once, each by 2–3 of 3 coders."
    )
    assert design in api["design"] and design in words(page)


def test_a_name_stays_text_in_every_form():
    rows = [["Question", "κ"], ["[a] \\input{x} 5% & $_#~^ --\n<b>", "-0.1"], ["=1+1\tx", "1"]]
    assert as_text(rows).splitlines()[2] == "'=1+1 x\t1"
    assert (
        r"{}[a] \textbackslash{}input\{x\} 5\% \& \$\_\#\textasciitilde{}\textasciicircum{} -{}- "
        r"\textless{}b\textgreater{} & $-$0.1 \\"
    ) in as_latex(rows, "Caption").splitlines()


def test_a_round_is_read_from_the_labels_given_in_it():
    desk = Desk.with_small_corpus([record(f"s{n}", "Positive") for n in range(30)], has_references=False)
    add_round(desk.actor("admin"), plan=Plan("Main", ("coder", "coder2"), seed=1, size=20, overlap=0.2))
    for name, sentence in Assignment.objects.order_by("id").values_list("coder", "sentence"):
        code_sentence(desk.actor(name), sentence_id=sentence, label="Negative")
    whole, in_round = (
        desk.api("auditor", f"agreement{query}").json()["labels"] for query in ("", "?round=1")
    )
    assert (whole["n"], whole["coders"]) == (20, 3)
    assert (in_round["n"], in_round["coders"], in_round["percent"]) == (4, 2, 1)
    page = visit(desk, "agreement", round=1)
    assert "took 20 of 30 sentences at random (seed 1) for 2 coders. A random 20.0% of them (4)" in words(
        page
    )
    assert "/sentences/?" not in page.text
    assert visit(desk, "agreement", round=2).status_code == 404
    with pytest.raises(CommandError, match="earlier entry"):
        command("agreement", "desk", "--round", 1, "--as-of", 2)
