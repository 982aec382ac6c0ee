"""An answer as the API takes it."""

from typing import Annotated

from pydantic import BeforeValidator, TypeAdapter

from annotations.codebook.question import written_answer

Sent = str | list[str]
_SENT: TypeAdapter[Sent] = TypeAdapter(Sent, config={"coerce_numbers_to_str": True})


def _written(value: object) -> str:
    answer = _SENT.validate_python(value)
    return answer if isinstance(answer, str) else written_answer(answer)


Answer = Annotated[str, BeforeValidator(_written, json_schema_input_type=Sent)]
