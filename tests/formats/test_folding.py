from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats.folding import fold, fold_all

CHARACTERS = st.sampled_from("ČčĐđßİΣς’ﬁ™ Aa") | st.characters(exclude_characters="\0")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(CHARACTERS), min_size=1))
def test_texts_fold_together_as_they_do_one_by_one(texts):
    assert fold_all(texts) == [fold(text) for text in texts]
