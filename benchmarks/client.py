"""One signed-in person's requests to the corpus's pages and API."""

import re
from typing import Any

import requests

from benchmarks.cast import CORPUS, LABELS

LONGEST_REQUEST_SECONDS = 120


class Client:
    def __init__(self, url: str, cookies: dict[str, str], token: str) -> None:
        self.cookies = cookies
        self.pages_url, self._api_url = f"{url}/corpora/{CORPUS}/", f"{url}/api/v1/corpora/{CORPUS}/"
        self._bearer = {"Authorization": f"Bearer {token}"}
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.cookies.update(cookies)

    def send(self, method: str, url: str, **options: Any) -> requests.Response:
        response = self._session.request(
            method, url, timeout=LONGEST_REQUEST_SECONDS, allow_redirects=False, **options
        )
        response.raise_for_status()
        return response

    def page(self, path: str, **options: Any) -> requests.Response:
        response = self.send("GET", self.pages_url + path, **options)
        if response.is_redirect:
            raise requests.HTTPError(f"{path} leads to {response.headers['Location']}", response=response)
        return response

    def download(self, path: str) -> None:
        for _chunk in self.page(path, stream=True).iter_content(2**20):
            pass

    def api(self, route: str, body: dict[str, Any] | None = None) -> Any:
        """A POST if there is a body, else a GET."""
        method = "GET" if body is None else "POST"
        return self.send(method, self._api_url + route, json=body, headers=self._bearer).json()

    def submit(self, page: requests.Response, **fields: str) -> str:
        """Sends a form of that page, and returns the path to which the answer leads."""
        hidden = dict(
            re.findall(r'name="(csrfmiddlewaretoken|seen_entry|request_key)" value="([^"]*)"', page.text)
        )
        answer = self.send("POST", page.url, data=hidden | fields)
        return answer.headers["Location"].removeprefix(f"/corpora/{CORPUS}/")

    def head(self) -> int:
        return self.api("sentences?limit=1")["entry"]

    def object_to(self, record_id: str) -> int:
        """Proposes the far end of the scale, so that upholding it moves the table. Returns its id."""
        reference = self.api(f"sentences/{record_id}")["reference"]
        label = LABELS[-1] if reference in LABELS[:2] else LABELS[0]
        body = {"label": label, "justification": "The rule reads otherwise."}
        return self.api(f"sentences/{record_id}/objections", body)["id"]

    def uphold(self, objection_id: int) -> None:
        self.api(
            f"objections/{objection_id}/decision", {"outcome": "upheld", "reason": "The rule settles it."}
        )
