import shlex
import textwrap
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path
from typing import Any

from annotations.actions.importing.file_imports import ImportOptions, condition, import_files
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import draft_of, read_rule_file
from annotations.codebook.question import KINDS, USUAL_NAME, Question
from annotations.formats.dataset import Dataset
from annotations.formats.sources.columns import comma_list
from annotations.formats.tables.stacks import ORIGIN
from annotations.management import base
from annotations.queries.reading import question_in

SHOWN_ROWS = 5
COLUMNS = {
    "id": "each sentence's id; without one, or with --id=, ids are generated",
    "text": "the text; with --text=, sentences that the corpus has are found by their ids",
    "reference": "the agreed or final label",
    "coder": "the row's coder, or its list of coders",
    "label": "with --coder: the label, or the list of them; or 0/1 columns, each a label of its name",
    "split": "train, validation or test",
    "document": "the document that a sentence comes from",
}


def _condition(text: str) -> str:
    try:
        condition(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None
    return text


def _as_list(names: list[str]) -> str:
    return ",".join(f'"{name}"' if "," in name else name for name in names)


def _columns_as_flags(dataset: Dataset) -> str:
    chosen = {part: dataset.options.get(part) for part in (*COLUMNS, "coders", "context", "keep")}
    chosen["label"] = dataset.options.get("ticks") or chosen["label"]
    flags = [
        f"--{part} {shlex.quote(value if isinstance(value, str) else _as_list(value))}"
        for part, value in chosen.items()
        if value and (part, value) != ("coder", ORIGIN)
    ]
    return " ".join([*flags, *(["--coder-per-file"] if dataset.options.get("coder_per_file") else [])])


def _first_rows(dataset: Dataset) -> list[str]:
    lines = []
    for index, record in enumerate(dataset.records[:SHOWN_ROWS]):
        parts = [record.record_id, textwrap.shorten(record.text, 60, placeholder="…")]
        for each in dataset.questions:
            own, question = each.records[index], f" ({each.question})" if dataset.others else ""
            answers = [*own.labels, ("reference", own.reference)]
            parts += [f"{who}{question}: {answer}" for who, answer in answers if answer]
        lines.append("  " + " | ".join(parts))
    return lines


def _describe(codebook: Codebook, question: Question) -> list[str]:
    lines = [f"Labels: {', '.join(label.name for label in question.labels)}"]
    if question.target:
        lines.append(f"Target: {', '.join(map(question.name_of, question.target))}")
    if parent := codebook.parent_of(question):
        lines.append(f"Asked when {parent.name} is: {', '.join(map(parent.name_of, question.when))}")
    if codebook.has_several or question.takes_several or question.name != USUAL_NAME:
        lines.insert(0, f"Question: {question.name} ({question.kind})")
    return lines


class Command(base.Command):
    help = (
        "Import sentences and labels from CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet, Stata, SPSS "
        "or plain text, or from an export of Prigovor, Label Studio, doccano or Prodigy. Columns that you "
        "do not name are found by their headers; '' means none."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        def add_list(flag: str, item: str, help: str, **more: Any) -> None:
            parser.add_argument(flag, type=comma_list, metavar=f"{item},{item}", help=help, **more)

        parser.add_argument(
            "files", type=Path, nargs="+", metavar="FILE", help="several have the same columns"
        )
        parser.add_argument("--corpus", required=True, help="a new corpus's name, or an existing one's")
        for part, meaning in COLUMNS.items():
            parser.add_argument(f"--{part}", metavar="COL", help=meaning)
        add_list("--coders", "COL", "a column of labels for each coder")
        parser.add_argument(
            "--coder-per-file",
            action=BooleanOptionalAction,
            help="each file, or each sheet of one workbook, is one coder's and has that coder's name",
        )
        add_list("--context", "COL", "columns to show with the sentence to whoever labels it", default=[])
        add_list("--keep", "COL", "other columns to store; the rest are dropped", default=[])
        parser.add_argument(
            "--split-by-document",
            action="store_true",
            help="put about a fifth of the documents in validation, and the rest in train",
        )
        parser.add_argument(
            "--question",
            default="",
            metavar="NAME",
            help="that the labels answer; a new name adds a question",
        )
        parser.add_argument(
            "--when",
            type=_condition,
            default="",
            metavar="QUESTION=LABEL,LABEL",
            help="a new question is asked only when an earlier one got one of these labels",
        )
        parser.add_argument("--rule", type=Path, metavar="FILE", help="a new corpus's coding rule, as JSON")
        add_list("--labels", "LABEL", "a new question's labels, in order; default: the file's", default=[])
        add_list("--target", "LABEL", "the labels that should be sent to review; '' for none")
        parser.add_argument(
            "--kind", choices=KINDS, default="", help="of a new question: one label, a scale, or several"
        )
        add_list("--same-person", "NAME", "coders who own the account of their name", default=[])
        add_list("--other-person", "NAME", "coders who only share an account's name", default=[])
        add_list("--missing", "VALUE", "values that mean “no label”", default=[])
        parser.add_argument("--encoding", metavar="E", help="such as windows-1250; default: detected")
        parser.add_argument("--sheet", default="", help="a workbook's; default: the first with a text column")
        parser.add_argument("--dry-run", action="store_true", help="say what would change; store nothing")

    def handle(self, *args: Any, files: list[Path], corpus: str, **options: Any) -> None:
        slug = corpus_to_import_into(None, corpus).slug
        given = {name: options[name] for name in ImportOptions.model_fields}
        if options["rule"]:
            given["rule"] = draft_of(read_rule_file(options["rule"]))
        dataset, outcome = import_files(None, slug, files, ImportOptions(**given), self.progress)
        for note in outcome.notes:
            self.note(str(note))
        lines = (
            ["Dry run: nothing was stored. The first sentences:", *_first_rows(dataset)]
            if options["dry_run"]
            else []
        )
        if flags := _columns_as_flags(dataset):
            lines.append(f"Columns: {flags}")
        answered = [question_in(outcome.codebook, each.question) for each in dataset.questions]
        for question in outcome.codebook.questions if options["rule"] else answered:
            lines += _describe(outcome.codebook, question)
        lines.append(f"{slug}: " + "\n".join(outcome.result))
        self.stdout.write("\n".join(lines))
