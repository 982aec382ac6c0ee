"""nginx with TLS on loopback, configured as the deployment guide says."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.installation import ROOT

CERTIFICATE = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
# One process that keeps its files in its own folder, so that any user can run it.
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / {{ return 410; }}
        {location}
    }}
}}
"""


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, prefix, upstream):
    """An `upstream` that ends in a slash makes it strip the prefix."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if program is None:
        pytest.skip("nginx is not on the PATH")
    guide = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    location = re.search(r"(?s)```nginx\n(.*?)```", guide)[1]
    location = location.replace("location / ", f"location {prefix} ").replace(
        "http://127.0.0.1:8000", upstream
    )
    folder.mkdir()
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, location=location))
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while not _listens(port):
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.05)
            yield
        finally:
            process.terminate()
