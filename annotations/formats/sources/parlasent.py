"""ParlaSent, from its published JSON Lines files or from the textbook's teaching CSV."""

import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotations.formats.dataset import Dataset, Record, SourceFile
from annotations.formats.shipped import DATA_DIR
from annotations.formats.sources import splits
from annotations.formats.sources.cells import VALUE_MISSING
from annotations.formats.sources.columns import column_key
from annotations.formats.spool import Spool
from annotations.formats.tables.table import Table, open_table
from annotations.formats.tables.text import source_file
from annotations.problems import BadFile, Problem, gettext_noop, refusal

MANIFEST = json.loads((DATA_DIR / "parlasent.json").read_text(encoding="utf-8"))
COUNTRIES: tuple[str, ...] = tuple(MANIFEST["countries"])
LABELS = ("Negative", "M_Negative", "N_Neutral", "P_Neutral", "M_Positive", "Positive")
ATTRIBUTES = ("term", "date", "name", "party", "gender", "birth_year", "ruling")
DOWNLOAD_TIMEOUT_SECONDS = 30

SAMPLING_LIMITS = (
    gettext_noop("Moderators' sentences were left out, and so were the shortest and the longest quarter."),
    gettext_noop(
        "Training sentences were picked with the help of sentiment word lists, so the share of negative "
        "labels is no estimate of a parliament's tone."
    ),
    gettext_noop(
        "Test sentences were drawn at random and labelled by one coder, so figures on the test split "
        "cannot be compared directly with the others."
    ),
)
SPLIT_METHOD = gettext_noop(
    "The published test file is the test split, and training sentences from its documents are dropped. "
    "A hash of its id sends each other document to validation (about 20 in 100) or to train."
)
OTHER_COUNTRY = gettext_noop("from another country")
DOCUMENT_IN_TEST_FILE = gettext_noop("from a document that is also in the test file")

_LABEL_BY_KEY = {label.casefold(): label for label in LABELS}
# The columns of each kind of file: text, country, document, first coder, then second coder and reference.
_COLUMNS = {
    "teaching": (
        *("sentence_text", "country_source", "source_document_id"),
        *("annotator1_raw", "annotator2_raw", "reconciliation_raw", "record_id", "derived_split"),
    ),
    "train": ("sentence", "country", "document_id", "annotator1", "annotator2", "reconciliation"),
    "test": ("sentence", "country", "document_id", "annotator1"),
}


@dataclass
class _Part:
    """What one file holds for the country."""

    role: str
    file: SourceFile
    left_out: list[str]
    notes: list[Problem]
    rows_read: int = 0
    records: list[Record] = field(default_factory=list)


def read_parlasent(
    paths: Sequence[Path],
    *,
    country: str = "HR",
    keep: Sequence[str] = (),
    test_documents: Collection[str] = (),
) -> Dataset:
    """`test_documents` are those that the corpus already has in its test split."""
    country = _known_country(country)
    keep = list(dict.fromkeys(map(column_key, keep)))
    if unknown := [name for name in keep if name not in ATTRIBUTES]:
        message = gettext_noop("ParlaSent has no field “%(field)s” to keep. Choose from: %(fields)s.")
        raise refusal(message, "", field=unknown[0], fields=", ".join(ATTRIBUTES))
    parts = _choose_parts(paths, country, keep)
    records = [record for part in parts.values() for record in part.records]
    rows_read = sum(part.rows_read for part in parts.values())
    dropped = Counter({OTHER_COUNTRY: rows_read - len(records)})
    test_documents = {*test_documents, *(record.document for record in records if record.split == "test")}
    kept = [record for record in records if record.split == "test" or record.document not in test_documents]
    dropped[DOCUMENT_IN_TEST_FILE] = len(records) - len(kept)
    used = {label for record in kept for _, label in record.labels} | {record.reference for record in kept}
    files = [part.file for part in parts.values()]
    published = {*MANIFEST["files"].values(), MANIFEST["teaching_file_sha256"]}
    dataset = Dataset(
        records=Spool(Record, kept),
        files=files,
        label_names=[label for label in LABELS if label in used],
        attribute_names=keep,
        has_references=True,
        options={"country": country, "keep": keep},
        passport={
            **{key: MANIFEST[key] for key in ("source", "url", "licence", "credit")},
            "checksums_match": all(file.sha256 in published for file in files),
            "rows_read": rows_read,
            "dropped": dict(+dropped),
            "fields_left_out": list(dict.fromkeys(name for part in parts.values() for name in part.left_out)),
            "sampling_limits": list(SAMPLING_LIMITS),
            "split_method": SPLIT_METHOD,
        },
        notes=[note for part in parts.values() for note in part.notes],
    )
    if "teaching" in parts:
        dataset.passport["credit"] += " " + MANIFEST["teaching_file_credit"]
    for part in parts.values():
        if part.file.sha256 not in published:
            message = gettext_noop("Its checksum is not the published one, so it was changed or saved again.")
            dataset.notes.append(Problem(message, file=part.file.name))
    country_files = MANIFEST["countries"][country]
    if set(parts) == {"train"} and "test" in country_files and not test_documents:
        message = gettext_noop(
            "%(file)s was not given. There is no test split, and training sentences from its documents "
            "were kept, so the figures will differ from those of a full import."
        )
        dataset.notes.append(Problem(message, {"file": country_files["test"]}))
    if set(parts) == {"test"}:
        message = gettext_noop("The training file was not given, so no sentence has two coders.")
        dataset.notes.append(Problem(message))
    return dataset


def download_parlasent(country: str, folder: Path, progress: Callable[[str], None]) -> list[Path]:
    """Calls `progress` with each file's name. A file that is already there and whole is kept."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    override = os.environ.get("PRIGOVOR_PARLASENT_URL")
    bases = [override] if override else MANIFEST["download_from"]
    downloader = pooch.HTTPDownloader(timeout=DOWNLOAD_TIMEOUT_SECONDS, chunk_size=1 << 16)
    paths = []
    for name in MANIFEST["countries"][_known_country(country)].values():
        progress(name)
        problems = []
        for base in bases:
            url = f"{base.rstrip('/')}/{name}"
            try:
                pooch.retrieve(url, f"sha256:{MANIFEST['files'][name]}", name, folder, downloader=downloader)
                break
            except OSError:  # requests' errors are among these
                message = gettext_noop(
                    "It could not be downloaded from %(url)s. Fetch it and import the file."
                )
            except ValueError:
                message = gettext_noop("What %(url)s sent does not have the published checksum.")
            problems.append(Problem(message, {"url": url}, name))
        else:
            raise BadFile(problems)
        paths.append(folder / name)
    return paths


def _known_country(country: str) -> str:
    for known in COUNTRIES:
        if known.casefold() == country.strip().casefold():
            return known
    message = gettext_noop("ParlaSent has no country “%(country)s”. Choose from: %(countries)s.")
    raise refusal(message, "", country=country, countries=", ".join(COUNTRIES))


def _choose_parts(paths: Sequence[Path], country: str, keep: list[str]) -> dict[str, _Part]:
    """The published files where they are all there, else the teaching CSV, else what there is."""
    found: dict[str, _Part] = {}
    for part in _read_parts(paths, country, keep):
        if not part.records:
            continue
        first = found.setdefault(part.role, part)
        if first.file.sha256 != part.file.sha256:
            message = gettext_noop("%(other)s holds the same part of ParlaSent. Give only one of the two.")
            raise refusal(message, part.file.name, other=first.file.name)
    if not found:
        message = gettext_noop("No ParlaSent sentences from %(country)s were found. They are in %(files)s.")
        raise refusal(message, "", country=country, files=", ".join(MANIFEST["countries"][country].values()))
    if "teaching" in found and not {"train", "test"} <= set(found):
        if keep:
            message = gettext_noop(
                "The teaching file has no speaker fields to keep. Use the published files."
            )
            raise refusal(message, found["teaching"].file.name)
        return {"teaching": found["teaching"]}
    return {role: found[role] for role in ("train", "test") if role in found}


def _read_parts(paths: Sequence[Path], country: str, keep: list[str]) -> Iterator[_Part]:
    for path in paths:
        if not path.is_dir():
            yield _read_part(path, country, keep)
            continue
        for member in sorted(path.iterdir()):
            if member.suffix.lower() in (".jsonl", ".json", ".csv"):
                try:
                    yield _read_part(member, country, keep)
                except BadFile:
                    if member.name in MANIFEST["countries"][country].values() or _mentions_coders(member):
                        raise


def _mentions_coders(path: Path) -> bool:
    """Tells a damaged ParlaSent file, which is reported, from an unrelated one, which is passed over."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        start = file.read(4000)
    return b"annotator1" in start and b"document_id" in start


def _read_part(path: Path, country: str, keep: list[str]) -> _Part:
    with open_table(path, name=path.name) as table:
        role = next((role for role, columns in _COLUMNS.items() if table.has(*columns)), None)
        if role is None or (role == "test" and (table.has("annotator2") or table.has("reconciliation"))):
            message = gettext_noop(
                "This is not a ParlaSent file, which has %(fields)s. Import it as a table of labels."
            )
            raise refusal(message, path.name, fields=", ".join(_COLUMNS["train"]))
        columns = [*_COLUMNS[role], *(() if role == "teaching" else keep)]
        left_out = [name for name in table.header if column_key(name) not in columns]
        part = _Part(role, source_file(path, path.name), left_out, table.notes)
        indexes = [table.column(name) for name in columns]
        ids: set[str] = set()
        for line, cells in table.rows:
            part.rows_read += 1
            values = [cells[index] for index in indexes]
            row_country = values[1].strip().casefold()
            if row_country == country.casefold():
                record = _record(table, part, line, country, list(zip(columns, values, strict=True)))
                if record.record_id in ids:
                    table.problems.add(
                        gettext_noop("The id “%(id)s” is repeated."), line, id=record.record_id
                    )
                ids.add(record.record_id)
                part.records.append(record)
            elif row_country not in map(str.casefold, COUNTRIES):
                message = gettext_noop("“%(value)s” is not one of ParlaSent's countries.")
                table.problems.add(message, line, columns[1], value=values[1])
    return part


def _record(table: Table, part: _Part, line: int, country: str, cells: list[tuple[str, str]]) -> Record:
    def required(position: int) -> str:
        column, value = cells[position]
        if not value.strip():
            table.problems.add(VALUE_MISSING, line, column)
        return value

    def label(position: int) -> str:
        value = required(position).strip()
        if value and value.casefold() not in _LABEL_BY_KEY:
            message = gettext_noop("“%(value)s” is not one of ParlaSent's labels: %(labels)s.")
            table.problems.add(message, line, cells[position][0], value=value, labels=", ".join(LABELS))
        return _LABEL_BY_KEY.get(value.casefold(), "")

    text, document = required(0), required(2).strip().removesuffix(".0")
    if part.role == "teaching":
        record_id = required(6).strip()
        split = splits.SPLIT_NAMES.get(cells[7][1].strip().casefold(), "")
        if not split:
            table.problems.add(splits.UNKNOWN_SPLIT, line, cells[7][0], value=cells[7][1])
    else:
        record_id = f"{part.role}-{part.rows_read:04d}"
        split = "test" if part.role == "test" else splits.split_of_document(document)
    kept = ((name, value.strip()) for name, value in cells[len(_COLUMNS[part.role]) :])
    attributes = tuple((name, value) for name, value in kept if value not in ("", "-"))
    labels: tuple[tuple[str, str], ...]
    if split == "test":
        reference = label(3)
        labels, path = (("test coder", reference),), "one_coder"
    else:
        labels, reference, path = (("annotator1", label(3)), ("annotator2", label(4))), label(5), "two_coders"
    # One document id occurs in several countries.
    return Record(
        record_id, text, f"{country}-{document}", split, attributes, labels, reference, path, line=line
    )
