import html
import re
import socket
import stat
import subprocess
from urllib.parse import urlsplit

import psutil
import requests

from tests.installation import Installation


def test_a_first_start_keeps_its_secrets_to_its_owner_and_out_of_the_log(tmp_path):
    with Installation(tmp_path / "new") as fresh:
        server = fresh.serve(stderr=subprocess.PIPE)
        assert requests.get(f"{server.url}/health/").json() == {"status": "ok"}
        assert requests.post(server.first_admin_link).status_code == 403
        page = server.first_admin().get(server.url)
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        assert "unsafe" not in page.headers["Content-Security-Policy"]
        secret_files = [fresh.home, fresh.home / "secret-key", *fresh.home.glob("prigovor.sqlite3*")]
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in secret_files} == {0}

        server.process.terminate()
        log = server.process.stderr.read()
        assert server.process.wait() == 0
        assert "POST first-admin/<token>/ 302" in log
        assert server.first_admin_link.split("/")[-2] not in log


def test_a_taken_port_gets_a_clear_message(embedded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = embedded.run("serve", "--port", port, check=False)
    assert (refused.returncode, f"Port {port} is taken" in refused.stderr) == (1, True)


def test_the_public_url_is_all_that_a_tls_proxy_needs(embedded):
    embedded.env["PRIGOVOR_URL"] = "https://prigovor.example.org"
    assert "no issues" in embedded.run("check", "--deploy", "--fail-level", "WARNING").stdout
    server = embedded.serve(stderr=subprocess.DEVNULL)
    assert server.first_admin_link.startswith("https://prigovor.example.org/first-admin/")
    page = requests.get(
        f"{server.url}/sign-in/", headers={"Host": "prigovor.example.org"}, allow_redirects=False
    )
    assert (page.status_code, "Secure" in page.headers["Set-Cookie"]) == (200, True)
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert requests.get(f"{server.url}/sign-in/", headers={"Host": "other.example.org"}).status_code == 400

    def guess(address):
        token = page.cookies["prigovor_csrf"]
        headers = {
            "X-Forwarded-For": address,
            "Origin": embedded.env["PRIGOVOR_URL"],
            "Cookie": f"prigovor_csrf={token}",
        }
        form = {"username": "a", "password": "wrong", "csrfmiddlewaretoken": token}
        return requests.post(f"{server.url}/sign-in/", form, headers=headers).status_code

    assert [guess(f"198.51.100.{n}, 192.0.2.1") for n in range(8)][-1] == 429
    assert guess("192.0.2.2") == 200


def test_a_disk_that_takes_no_more_gives_a_message_keeps_the_text_and_recovers(embedded):
    server = embedded.serve(stderr=subprocess.DEVNULL)
    admin, url = server.first_admin(), f"{server.url}/corpora/sample/objections/1/"
    processes = [psutil.Process(server.process.pid), *psutil.Process(server.process.pid).children()]

    def limit_files_to(size):
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    limit_files_to(1)
    refused = server.post(admin, url, {"step": "upheld", "text": "Long <thought>", "request_key": "k"})
    assert (refused.status_code, "may be full" in refused.text) == (503, True)
    assert "Long &lt;thought&gt;</textarea>" in refused.text

    limit_files_to(psutil.RLIM_INFINITY)
    again = {
        name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', refused.text)
    }
    assert "Objection upheld" in admin.post(url, again).text
    assert "verifies" in embedded.run("verify_audit", "sample").stdout


def test_a_head_request_gets_no_body(embedded):
    address = urlsplit(embedded.serve().url)
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(b"HEAD /health/ HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
        answer = client.makefile("rb").read()
    assert (answer[:12], answer[-4:]) == (b"HTTP/1.1 200", b"\r\n\r\n")
