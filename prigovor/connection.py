"""Requests to one server: the token, retries, refusals, pages and jobs."""

import re
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import orjson
import pandas as pd
import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

Json = dict[str, Any]

PAGE_SIZE = 5000
TIMEOUTS = (10, 900)  # in seconds: to connect, and to be answered
LONGEST_PAUSE = 2.0
TIME_ONLY = "{desc} [{elapsed}]"
# Also of a POST, since its idempotency key makes it act once.
RETRIES = Retry(
    5, allowed_methods=None, status_forcelist=(502, 503, 504), backoff_factor=0.5, raise_on_status=False
)


class Refusal(Exception):
    """The server's message. `details` is its whole answer."""

    def __init__(self, message: str, status: int = 0, details: Json | None = None) -> None:
        super().__init__(message)
        self.status, self.details = status, details or {}


class NotAllowed(Refusal):
    """The token, the role or the person is the wrong one."""


class NotFound(Refusal):
    """It is not there, or outside your corpora."""


class Conflict(Refusal):
    """Things are no longer as the request assumed."""


class Invalid(Refusal):
    """Bad input, or too much of it."""


REFUSALS = {401: NotAllowed, 403: NotAllowed, 404: NotFound, 409: Conflict, 413: Invalid, 422: Invalid}


def _is_json(response: requests.Response) -> bool:
    return response.headers.get("Content-Type", "").partition(";")[0] == "application/json"


def _refusal(response: requests.Response) -> Refusal:
    details = response.json() if _is_json(response) else {}
    message = details.get("message") or f"{response.url} answered {response.status_code} {response.reason}."
    if response.is_redirect:
        message += f" It points to {response.headers['Location']}, where the token was not sent."
    return REFUSALS.get(response.status_code, Refusal)(message, response.status_code, details)


def _parameter(value: Any) -> Any:
    return ("yes" if value else "no") if isinstance(value, bool | np.bool_) else value


def _bar(**options: Any) -> Any:
    return tqdm(delay=2, leave=False, miniters=0, unit=" rows", **options)


@contextmanager
def waiting(message: str) -> Iterator[None]:
    """Shows the time of a step that cannot say how far it is."""
    done = threading.Event()
    with _bar(desc=message, bar_format=TIME_ONLY) as bar:

        def tick() -> None:
            while not done.wait(0.5):
                bar.update(0)

        (ticking := threading.Thread(target=tick, daemon=True)).start()
        try:
            yield
        finally:
            done.set()
            ticking.join()


class Connection:
    def __init__(self, url: str, token: str) -> None:
        # Neither is repeated in a message, since they may have been given the wrong way round.
        if not re.fullmatch(r"(?i)https?://\S+", url := str(url).strip()):
            raise ValueError("Give the start page's address first, with its http:// or https://.")
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token := token.strip()):
            raise ValueError("That is no token. Make one under your name → API tokens, and give it alone.")

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        self.url, self._session = url.rstrip("/"), requests.Session()
        self._session.auth = sign  # as a plain header, it would give way to ~/.netrc
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=RETRIES))

    def send(self, method: str, route: str, params: Mapping[str, Any], **content: Any) -> Any:
        """The answer's JSON, or a file's bytes."""
        response = self._session.request(
            method,
            f"{self.url}/api/v1/corpora/{route}",
            params={name: _parameter(value) for name, value in params.items()},
            headers={"Idempotency-Key": uuid.uuid4().hex, **content.pop("headers", {})},
            allow_redirects=False,
            timeout=TIMEOUTS,
            **content,
        )
        if response.status_code >= 300:
            raise _refusal(response)
        return orjson.loads(response.content) if _is_json(response) else response.content

    def post(self, route: str, body: object, params: Mapping[str, Any]) -> Any:
        return self.send(
            "POST", route, params, data=as_json(body), headers={"Content-Type": "application/json"}
        )

    def pages(self, route: str, params: Mapping[str, Any]) -> Json:
        """The first page, with the items of all. Each is read at the first one's entry."""
        first = page = self.send("GET", route, {"limit": PAGE_SIZE, **params})
        with _bar(desc=route, total=first.get("total"), initial=len(first["items"])) as bar:
            while page["next"] is not None:
                further = {"after": page["next"], "as_of": first["entry"], "total": None}
                page = self.send("GET", route, {"limit": PAGE_SIZE, **params, **further})
                first["items"] += page["items"]
                bar.update(len(page["items"]))
        return first

    def finished(self, job: Json) -> Json:
        pause = 0.1
        with _bar() as bar:
            while job["status"] == "running":
                bar.desc, bar.total = job["message"], job["total"] or None
                bar.bar_format = None if job["total"] else TIME_ONLY
                bar.update(job["done"] - bar.n)
                time.sleep(pause)
                pause = min(pause * 1.1, LONGEST_PAUSE)
                job = self.send("GET", f"{job['corpus']}/jobs/{job['id']}", {})
        if job["status"] != "done":
            raise (Invalid if job["status"] == "failed" else Refusal)(job["message"], details=job)
        return job


def as_json(value: object) -> bytes:
    """Also of NumPy's numbers, of pandas' times and gaps, and of a Series, an Index or a set as a list."""
    return orjson.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else list(value)
