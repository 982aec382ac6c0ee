import os
import subprocess
import sys

import pytest
import requests

from tests.installation import ROOT

PROVIDER = {
    "OIDC_ISSUER": "https://login.example.org",
    "OIDC_CLIENT_ID": "id",
    "OIDC_CLIENT_SECRET": "secret",
}


def test_a_commands_link_opens_on_the_port_that_the_server_has(embedded):
    server = embedded.serve()
    link = embedded.run("add_user", "ana").stdout.strip()
    assert link.startswith(f"{server.url}/password/")
    assert "<strong>ana</strong>" in requests.get(link, timeout=60).text


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"URL": "example.org/tools"}, "PRIGOVOR_URL is"),
        ({"URL": "https://example.org/a b"}, "PRIGOVOR_URL is"),
        ({"URL": "https://example.org/tools?x=1"}, "PRIGOVOR_URL is"),
        ({"PASSWORDS": "off"}, "only with PRIGOVOR_OIDC_ISSUER"),
        (PROVIDER | {"PASSWORDS": "no"}, "is on or off"),
        (PROVIDER | {"OIDC_CLIENT_SECRET": ""}, "go together"),
        (PROVIDER | {"OIDC_ISSUER": "http://login.example.org"}, "starts with https://"),
    ],
)
def test_a_setting_that_cannot_work_stops_the_start(options, complaint):
    environment = os.environ | {f"PRIGOVOR_{name}": value for name, value in options.items()}
    command = [sys.executable, "-m", "reviewsite.settings"]
    done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, complaint in done.stderr) == (1, True)
