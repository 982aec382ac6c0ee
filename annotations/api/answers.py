"""An answer as the API takes it."""

from typing import Annotated

from pydantic import AfterValidator

from annotations.codebook.question import written_answer


def _written(answer: str | list[str]) -> str:
    return answer if isinstance(answer, str) else written_answer(answer)


Answer = Annotated[str | list[str], AfterValidator(_written)]
