import json

from annotations.formats.sources.labels import read_labels
from benchmarks.cast import ABSENT_WORD, COMMON_WORD, RARE_WORD
from benchmarks.corpus import write_corpus
from benchmarks.tables import table


def test_the_generated_corpus_is_seeded_varied_and_importable(tmp_path):
    for folder in ("one", "two"):
        write_corpus(tmp_path / folder, 3000)
    file = tmp_path / "one" / "labels.csv"
    assert file.read_bytes() == (tmp_path / "two" / "labels.csv").read_bytes()
    texts = {record.text.lower() for record in read_labels(file, name=file.name).records}
    common, rare, absent = (
        sum(word in text for text in texts) for word in (COMMON_WORD, RARE_WORD, ABSENT_WORD)
    )
    assert (len(texts), rare, absent) == (3000, 5, 0)
    assert 0.11 < common / 3000 < 0.15


def test_the_ratio_is_to_the_fastest_rival_that_finished_and_to_label_studios_cpu_time(tmp_path):
    rivals = {
        "potato-10": {"list_first": {"capped": True}, "import": {"wall_s": 6, "peak_rss_mib": 900}},
        "doccano-10": {"list_first": {"median_ms": 70}, "import_coder1": {"wall_s": 1, "error": "500"}},
        "label_studio-10": {"list_first": {"median_ms": 100, "cpu_ms_mean": 60}},
        "potato-110": {"list_first": {"median_ms": 1}},
    }
    for name, figures in rivals.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(figures))
    ours = {"list, first page": {"median_ms": 20}, "import": {"median_ms": 8000}}
    assert list(table(10, ours, tmp_path))[2:] == [
        "| list, first page | 20.0 ms | Label Studio, CPU 60.0 ms | 3.00× |",
        "| import | 8.00 s | Potato 6.00 s | 0.75× |",
    ]
