import re

from tests.installation import ROOT

KEEPS_WHITE_SPACE = re.compile(r'<(blockquote|textarea)\b[^>]*>\s|<\w+[^>]*class="[^"]*\bprose\b[^>]*>\s')


def test_the_formatter_puts_no_white_space_into_text_that_is_shown_as_typed():
    templates = list((ROOT / "annotations" / "templates").rglob("*.html"))
    assert len(templates) > 100
    markup = {path: re.sub(r"{%.*?%}", "X", path.read_text()) for path in templates}
    assert [name for name, text in markup.items() if KEEPS_WHITE_SPACE.search(text)] == []
