import json

import pytest
from django.core.management import CommandError

from tests.builders.versions import draft_with
from tests.desk import command


def test_a_rule_file_is_published_once_its_votes_are_named(desk, tmp_path):
    file = tmp_path / "rule.json"
    file.write_text(json.dumps(draft_with(desk, drop={"N_Neutral": "Negative"})), encoding="utf-8-sig")
    publish = ("publish_rule", "desk", file, "--reason", "Alike.")
    with pytest.raises(CommandError, match="--votes"):
        command(*publish)
    assert "Published rule 2, policy 2" in command(*publish, "--votes", "Negative,M_Negative")
    assert desk.cells() == (4, 1, 0, 1)
