import subprocess

import pytest
import requests

from reviewsite.proxy import client_address


@pytest.mark.parametrize(
    ("header", "address"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("198.51.100.7, 192.0.2.1:50123", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("[::ffff:192.0.2.1]:443", "192.0.2.1"),
        ("2001:DB8:0::1", "2001:db8::1"),
        ("[2001:db8::1]", "2001:db8::1"),
        ("[2001:db8::1]:443", "2001:db8::1"),
        ("2001:db8::1:50123", "2001:db8::1"),
        ("[fe80::1%eth0]:443", "fe80::1"),
        *((rubbish, None) for rubbish in ("", "unknown", "192.0.2.1,", "999.0.2.1:1", "[", ":", "č" * 999)),
    ],
)
def test_a_client_has_one_address_however_the_proxy_writes_it(header, address):
    assert client_address(header) == address


def test_guesses_are_counted_by_address_whatever_the_port(installation):
    installation.env["PRIGOVOR_URL"] = origin = "https://prigovor.example.org"
    url = f"{installation.serve(stderr=subprocess.DEVNULL).url}/sign-in/"
    token = requests.get(url).cookies["prigovor_csrf"]

    def guess(forwarded):
        headers = {"X-Forwarded-For": forwarded, "Origin": origin, "Cookie": f"prigovor_csrf={token}"}
        form = {"username": "a", "password": "wrong", "csrfmiddlewaretoken": token}
        return requests.post(url, form, headers=headers).status_code

    assert [guess(f"192.0.2.1:{port}") for port in range(50_000, 50_008)] == [200] * 7 + [429]
    assert [guess(other) for other in ("[2001:db8::1]:443", "unknown", "_hidden:1")] == [200] * 3
    counted = installation.sql("SELECT ip_address, failures_since_start FROM axes_accessattempt")
    assert {str(address): n for address, n in counted} == {"192.0.2.1": 8, "2001:db8::1": 1, "127.0.0.1": 2}
