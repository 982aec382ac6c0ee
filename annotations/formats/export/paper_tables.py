"""A small table to paste into a paper. Its first column is users' text, and stays text."""

import re
from collections.abc import Sequence

from annotations.formats.export.safe_csv import escape

LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "κ": r"$\kappa$",
        "α": r"$\alpha$",
    }
)
# At the start of a row, [ and * would be read as part of the line break before it. Two hyphens make a dash.
NEEDS_A_BREAK = re.compile(r"^(?=[\[*])|(?<=-)(?=-)")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def latex_text(text: str) -> str:
    return NEEDS_A_BREAK.sub("{}", _one_line(text).translate(LATEX_SIGNS))


def as_text(rows: Sequence[Sequence[str]]) -> str:
    """With tabs, which a word processor turns into a table."""
    return "\n".join("\t".join([escape(_one_line(name)), *cells]) for name, *cells in rows)


def as_latex(rows: Sequence[Sequence[str]], caption: str) -> str:
    """The first row is the header. It needs no package."""
    header, *body = (
        " & ".join([latex_text(name), *(re.sub(r"-(?=\d)", "$-$", latex_text(each)) for each in cells)])
        + r" \\"
        for name, *cells in rows
    )
    columns = "l" + "r" * (len(rows[0]) - 1)
    start = [r"\begin{table}", r"\centering\scriptsize", rf"\caption{{{latex_text(caption)}}}"]
    table = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", header, r"\hline", *body, r"\hline"]
    return "\n".join([*start, *table, r"\end{tabular}", r"\end{table}"])
