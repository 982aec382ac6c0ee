import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest

import prigovor
from prigovor import connection
from tests.builders.questions import answer, complaints


def test_what_goes_in_comes_out_as_it_was(desk, connect):
    scale = pd.CategoricalDtype(["low", "NA", "high", "unused"], ordered=True)
    frame = pd.DataFrame(
        {
            "text": ['=1+1 "đ"\u2028\nline', "007", "NA"],
            "reference": pd.Series(["high", None, "NA"], dtype=scale),
            "year": [1999, np.nan, 2001],
            "before": ["Why?", None, pd.NA],
        }
    ).set_axis(pd.Index(["007", "1e5", str(2**70)], name="id"))
    corpus = connect("admin").create_corpus("new", frame, keep=["year"], context=["before"], target=["high"])
    read = corpus.sentences()
    assert read.index.tolist() == read["record_id"].tolist() == frame.index.tolist()
    assert read["text"].tolist() == frame["text"].tolist()
    pd.testing.assert_series_equal(read["reference"], frame["reference"], check_index=False)
    assert read["attribute:year"].dropna().tolist() == ["1999", "2001"]
    assert read["context:before"].isna().tolist() == [False, True, True]
    assert read[["document", "split", "score", "sent", "prediction"]].isna().all(axis=None)
    assert corpus.add(read[["text", "reference"]], reference="reference").entry is None


def test_a_dry_run_makes_no_corpus_and_its_notes_are_told(desk, connect, caplog):
    site, frame = connect("admin"), pd.DataFrame({"text": ["One."], "label": ["bad"]})
    tried = site.create_corpus("new", frame, labels=["bad", "good"], dry_run=True)
    assert (tried.counts["sentences"], tried.labels) == (1, {"label": ["bad", "good"]})
    assert tried.notes and set(tried.notes) <= set(caplog.messages)
    with pytest.raises(prigovor.NotFound, match="This token opens: desk"):
        site.corpus("new")


def test_lists_are_answers_with_several_labels(desk, connect):
    frame = pd.DataFrame({"id": [1.0, 2.0, 3.0], "text": list("abc"), "ana": [np.array(["x"]), [], None]})
    corpus = connect("admin").create_corpus("new", frame, coders=["ana"], labels=["x", "y"], kind="several")
    assert corpus.labels().values.tolist() == [["1", "label", "ana", ["x"]], ["2", "label", "ana", []]]


def test_labels_are_long_over_every_question_and_leave_out_what_was_not_asked(db, connect):
    desk = complaints()
    answer(desk, "a", tone="cross", about="delay | staff", reply="yes")
    answer(desk, "b", tone="calm", reply="no")
    corpus = connect("auditor").corpus("desk")
    assert corpus.labels()[["record_id", "label"]].values.tolist() == [
        *(["a", "cross"], ["b", "calm"], ["a", ["delay", "staff"]], ["a", "yes"], ["b", "no"])
    ]
    assert corpus.labels(coder_label="calm")["label"].tolist() == ["calm", "no"]
    assert corpus.labels(question="tone")["label"].max() == "cross"


def test_a_score_meets_the_threshold_that_it_equals(desk, connect):
    corpus = connect("admin").corpus("desk")
    scores = pd.Series(np.float32([0.7, 0.2, np.nan]), ["fn", "tn", "tp-one"], name="score")
    assert corpus.add_predictions(scores, model="a/b č")["name"] == "a/b č"
    sent = corpus.sentences(model="a/b č", threshold=0.7, sent=True)
    assert sent["prediction"].to_dict() == {"fn": 0.7}


@pytest.mark.parametrize("call", ["sentences", "labels", "objections", "trail"])
def test_a_frame_is_of_one_entry_whatever_happens_between_its_pages(desk, connect, monkeypatch, call):
    desk.object("fp-both", "Negative")
    later = desk.object("fp-one", "Negative")
    corpus = connect("auditor").corpus("desk")
    filters = {"status": "open"} if call == "objections" else {}
    whole, send = getattr(corpus, call)(**filters), connection.Connection.send

    def interrupted(self, *arguments):
        page = send(self, *arguments)
        if desk.corpus.head == whole.attrs["entry"]:
            desk.decide(later)
            desk.code("in-test", "Positive")
            desk.object("fn", "Positive")
        return page

    monkeypatch.setattr(connection, "PAGE_SIZE", 1)
    monkeypatch.setattr(connection.Connection, "send", interrupted)
    pd.testing.assert_frame_equal(getattr(corpus, call)(**filters), whole)
    assert len(whole) > 1 and desk.corpus.head > whole.attrs["entry"]


def test_an_empty_frame_has_the_columns_and_types_of_a_full_one(desk, connect):
    desk.decide(desk.object("fp-one", "Negative"))
    corpus, head = connect("auditor").corpus("desk"), desk.corpus.head
    for call, nothing in {
        corpus.sentences: {"q": "zebra"},
        corpus.labels: {"q": "zebra"},
        corpus.objections: {"since": head},
        corpus.trail: {"since": head},
    }.items():
        empty = call(**nothing)
        assert (len(empty), empty.dtypes.astype(str).to_dict()) == (0, call().dtypes.astype(str).to_dict())
    case, entry = corpus.objections().iloc[0], corpus.trail(action=["objection_upheld"]).loc[head]
    assert (case["decided_at"], case["decided_by"], case["due"]) == (entry["time"], "adjudicator", pd.NaT)
    assert corpus.trail().loc[1, "record_id"] is pd.NA


def test_figures_take_lists_of_labels_and_refusals_are_exceptions(desk, connect):
    corpus = connect("auditor").corpus("desk")
    asked = desk.api("auditor", "confusion?votes=Negative,N_Neutral").json()
    assert corpus.confusion(votes=["Negative", "N_Neutral"]) == asked != corpus.confusion()
    assert corpus.agreement() == desk.api("auditor", "agreement").json()
    with pytest.raises(prigovor.Invalid, match="no parameter “treshold”"):
        corpus.confusion(treshold=1)
    with pytest.raises(prigovor.NotAllowed, match="needs one of these roles"):
        corpus.add(pd.DataFrame({"text": ["One."]}))
    with pytest.raises(prigovor.Invalid, match="line 2"):
        connect("admin").corpus("desk").add(pd.DataFrame({"id": ["new", "fn"], "text": ["One.", "Other."]}))


class Scripted(BaseHTTPRequestHandler):
    """Answers with its server's statuses in turn. None drops the connection."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append(
            (self.path, self.headers["Authorization"], self.headers["Idempotency-Key"], body)
        )
        if status := self.server.statuses.pop(0):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr(connection, "RETRIES", connection.RETRIES.new(backoff_factor=0))
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.seen, url = [], f"http://127.0.0.1:{server.server_port}/lab/"
        yield server, prigovor.Corpus("desk", connection.Connection(url, "secret\n"))
        server.shutdown()


def test_a_write_is_sent_again_under_its_key_and_the_next_has_another(scripted):
    server, corpus = scripted
    server.statuses = [None, 503, 201, 201]
    for _ in range(2):
        corpus.post("title", title="New")
    first, *retries, second = server.seen
    assert first[:2] == ("/lab/api/v1/corpora/desk/title", "Bearer secret")
    assert retries == [first, first] and second[2] != first[2]


def test_a_redirect_is_not_followed(scripted):
    server, corpus = scripted
    server.statuses = [307]
    with pytest.raises(prigovor.Refusal, match="points to /elsewhere"):
        corpus.post("title")
    assert len(server.seen) == 1


def test_a_models_labels_come_back_with_their_confidence_and_rationale(desk, connect):
    corpus = connect("admin").corpus("desk")
    said = {
        "id": ["fn", "tn"],
        "label": "Negative",
        "confidence": [0.25, None],
        "rationale": [None, "Irony."],
    }
    corpus.add_predictions(pd.DataFrame(said), model="llm")
    read = corpus.sentences()
    assert (read["model_label"] == read["reference"]).sum() == 0
    assert read["model_label"].dropna().to_dict() == {"fn": "Negative", "tn": "Negative"}
    assert read["model_confidence"].dropna().to_dict() == {"fn": 0.25}
    assert read["model_rationale"].dropna().to_dict() == {"tn": "Irony."}


def test_a_route_may_hold_any_record_id(desk, connect):
    corpus = connect("admin").corpus("desk")
    corpus.add(pd.DataFrame({"id": ["fn#2?%41"], "text": ["Another."]}))
    assert corpus.get("sentences/fn#2?%41")["text"] == "Another."


TEXTS = ["The bus was late.", "The driver was kind.", "All fine."]


def test_coder_columns_that_the_server_finds_keep_the_order_of_their_categories(desk, connect):
    answers = pd.Categorical(["low", "high", None], ["low", "mid", "high"], ordered=True)
    frame = pd.DataFrame(
        {"text": TEXTS, "coder1": answers, "coder2": answers, "line": pd.Categorical([*"aab"])}
    )
    corpus = connect("admin").create_corpus("new", frame, target=["mid", "high"])
    assert corpus.sentences()["reference"].dtype == answers.dtype


@pytest.mark.parametrize(("yes", "no"), [(True, False), (1, 0), (1.0, 2.0)])
def test_a_label_is_named_by_the_value_that_the_frame_has(desk, connect, yes, no):
    frame = pd.DataFrame({"id": [1, 2, 3], "text": TEXTS, "ana": [yes, no, None], "ivo": [yes, no, no]})
    corpus = connect("admin").create_corpus("new", frame, coders=["ana", "ivo"], target=yes)
    found = corpus.sentences()
    assert corpus.sentences(sent=found["sent"].iloc[0])["record_id"].tolist() == ["1"]
    assert corpus.confusion(target=yes)["tp"] == 1


def test_predictions_find_their_ids_in_a_named_index_or_column_and_never_in_row_numbers(desk, connect):
    frame = pd.DataFrame(
        {"text": TEXTS, "score": [0.9, 0.1, 0.2]}, index=pd.Index([2, 1, 0], name="tweet_id")
    )
    corpus = connect("admin").create_corpus("new", frame, labels=["bad", "good"], target=["bad"])
    corpus.add_predictions(frame["score"], model="indexed")
    corpus.add_predictions(frame.reset_index().assign(id=7), model="named", id="tweet_id")
    for model in ("indexed", "named"):
        assert corpus.sentences(model=model)["score"].to_dict() == {"2": 0.9, "1": 0.1, "0": 0.2}
    with pytest.raises(ValueError, match="id="):
        corpus.add_predictions(frame.reset_index(drop=True), model="numbered")


def test_storing_predictions_shows_that_it_is_at_work(desk, connect, monkeypatch):
    corpus, shown, store = (
        connect("admin").corpus("desk"),
        threading.Event(),
        prigovor.connection.Connection.post,
    )
    monkeypatch.setattr(prigovor.connection.tqdm, "update", lambda *step: shown.set())
    monkeypatch.setattr(prigovor.connection.Connection, "post", lambda *call: shown.wait(60) and store(*call))
    assert corpus.add_predictions(pd.DataFrame({"id": ["tn"], "score": [0.1]}), model="tone")["version"] == 1


def test_a_days_scores_name_their_own_entry_and_warn_of_what_is_not_routed(desk, connect, caplog):
    corpus = connect("admin").corpus("desk")

    def score(record_id, model="tone"):
        return corpus.add_predictions(pd.DataFrame({"id": [record_id], "score": 0.9}), model, add=True)

    score("fn")
    corpus.post(
        "policies", model="tone", votes=["Negative"], threshold=0.5, purpose="Tone.", reason="A model."
    )
    tuesday = score("tn")
    assert score("tn")["entry"] is None
    corpus.post(f"imports/{tuesday['entry']}/withdrawal", reason="The wrong day.")
    scores = corpus.sentences()["score"]
    assert scores.dropna().to_dict() == {"fn": 0.9}
    score("tn", model="tones")
    unscored = f"The policy routes by tone@1. Sentences that it has not scored: {len(scores) - 1}."
    assert caplog.messages[-1] == unscored


@pytest.mark.parametrize(
    "given",
    [
        ("127.0.0.1", "secret"),
        *(("http://127.0.0.1", token) for token in (None, "", "“secret”", "a\nsecret")),
    ],
)
def test_what_is_no_address_or_no_token_is_refused_and_not_repeated(given):
    with pytest.raises(ValueError, match=r"address first|no token") as refusal:
        prigovor.Site(*given)
    assert "secret" not in str(refusal.value)


def test_another_page_than_the_start_page_is_refused(desk, connect):
    with pytest.raises(prigovor.NotFound, match="not Prigovor's start page"):
        prigovor.connect("http://127.0.0.1/api/v1", "token")


def test_a_body_takes_the_values_of_a_frame(desk, connect):
    corpus = connect("admin").corpus("desk")
    corpus.post(
        "rounds", name="March", coders=pd.Series(["coder"]), due=pd.Timestamp("2099-03-01"), size=pd.NA
    )
    assert corpus.get("rounds")[0]["due"] == "2099-03-01"
