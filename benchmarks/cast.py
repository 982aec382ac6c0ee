"""The names that the generated data and the measurements share."""

CORPUS = "bench"
MODEL = "tone"
ADMIN = "admin"
ADJUDICATOR, SECOND_ADJUDICATOR = "adjudicator1", "adjudicator2"
CODERS = ["labeller1", "labeller2"]
REVIEWERS = [f"reviewer{number}" for number in range(1, 51)]

LABELS = ["Negative", "M_Negative", "N_Neutral", "P_Neutral", "M_Positive", "Positive"]

COMMON_WORD = "zakon"
RARE_WORD = "čvrljuga"
ABSENT_WORD = "nepostojeći"


def record_id(number: int) -> str:
    return f"s-{number:07d}"
