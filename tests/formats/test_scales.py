"""When a rule's labels are a scale."""

import json
import sqlite3
from contextlib import closing

import pytest

from annotations.actions.importing.parlasent import RULE_FILE
from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import codebook_from_draft, draft_of, read_rule_file
from annotations.codebook.revision import revised
from annotations.formats.sources.first_rule import RuleChoices, first_rule, proposed_rule
from annotations.problems import BadFile
from tests.desk import dataset, record
from tests.installation import ROOT

PARLASENT = read_rule_file(RULE_FILE)


def without_kind(content):
    return {name: value for name, value in content.items() if name != "kind"}


def rule_for(given, **choices):
    proposed = proposed_rule(dataset([record("1", given)]))
    return first_rule(proposed, {"label": RuleChoices(target=given.split()[:1], **choices)}).questions[0]


def test_a_released_corpus_with_parlasents_rule_is_a_scale():
    file = ROOT / "tests/releases/0.1.0/prigovor.sqlite3"
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        rules = [
            json.loads(content) for [content] in database.execute("SELECT content FROM annotations_rule")
        ]
    assert rules and all(
        "kind" not in rule and Codebook.from_json(rule).questions[0].is_scale for rule in rules
    )


def test_parlasents_labels_in_the_alphabets_order_are_no_scale():
    [stored] = PARLASENT.as_json()["questions"]
    stored |= {"instructions": "", "labels": sorted(stored["labels"], key=lambda label: label["name"])}
    assert not Codebook.from_json(without_kind(stored)).questions[0].is_scale


def test_a_scale_takes_an_order_that_was_given_or_numbers():
    given = rule_for("low high mid", kind="scale", labels=["low", "mid", "high"])
    numbers = rule_for("10 -1 2.5", kind="scale")
    assert (given.is_scale, list(given.by_key)) == (True, ["low", "mid", "high"])
    assert (numbers.is_scale, list(numbers.by_key)) == (True, ["-1", "2.5", "10"])
    with pytest.raises(BadFile, match="A scale needs an order"):
        rule_for("low high mid", kind="scale")


def test_an_order_or_numbers_alone_make_no_scale():
    assert not rule_for("1 2 3").is_scale
    assert not rule_for("low high mid", labels=["low", "mid", "high"]).is_scale


def test_a_rule_file_carries_the_kind_and_a_revision_without_one_keeps_it():
    draft = draft_of(PARLASENT)
    assert first_rule(codebook_from_draft(draft), {}).questions[0].is_scale
    assert revised(PARLASENT, without_kind(draft), version=2).questions[0].is_scale
    assert not codebook_from_draft(without_kind(draft)).questions[0].is_scale
    with pytest.raises(BadFile, match="one, scale"):
        codebook_from_draft(draft | {"kind": "ordinal"})
