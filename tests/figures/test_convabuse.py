"""ConvAbuse (Cercas Curry, Abercrombie and Rieser, 2021), against figures from pandas and `krippendorff`."""

import json
from collections import Counter

from annotations.queries.figures.agreement import codings_in
from tests.desk import Desk, command

ABUSIVE = "is_abuse.-1,is_abuse.-2,is_abuse.-3"
TYPES = ("ableism", "homophobic", "intellectual", "racist", "sexist", "sex_harassment", "transphobic")
TYPE_COLUMNS = ",".join(f"type.{name}" for name in TYPES)
SENTENCES = "--text user --context prev_agent,prev_user,agent --document conv_id --coder annotator_id"
QUESTIONS = (
    f"--question abuse --kind scale --label is_abuse.1,is_abuse.0,{ABUSIVE} --target {ABUSIVE}",
    f"--question type --kind several --when abuse={ABUSIVE} --label {TYPE_COLUMNS}",
)


def alphas(answer):
    return [round(each["alpha"], 4) for each in answer["labels"]["by_label"].values()]


def test_a_scale_and_the_multi_select_question_that_rests_on_it(db, multicoder_csv):
    for flags in QUESTIONS:
        file = multicoder_csv.with_name("convabuse.csv")
        command("import_labels", file, "--corpus", "conv", *SENTENCES.split(), *flags.split())
    abuse, types = (
        json.loads(command("agreement", "conv", "--question", q, "--json")) for q in ("abuse", "type")
    )

    assert (abuse["labels"]["n"] + abuse["excluded"], abuse["answers"]) == (4185, 12_411)
    assert [round(abuse["labels"][name], 4) for name in ("alpha", "ordinal_alpha")] == [0.4376, 0.6592]
    assert alphas(abuse) == [0.6012, 0.0925, 0.2340, 0.4909, 0.3644]
    assert types["answers"] == 1962
    # These two are from NLTK 3.10.
    assert [round(types["labels"][name], 4) for name in ("alpha", "masi_alpha")] == [0.6907, 0.7245]
    assert alphas(types) == [0.3966, 0.8060, 0.6138, 0.9118, 0.6872, 0.8756, -0.0012]

    codings, with_majority = codings_in(Desk("conv").reading()), 0
    for pattern, sentences in codings.patterns.items():
        most = max(Counter(key for _coder, key in pattern).values())
        with_majority += sentences * (len(pattern) / 2 < most < len(pattern))
    assert (codings.disagreements, with_majority) == (1161, 766)
