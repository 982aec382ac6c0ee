"""Where the server is, for the links that commands print."""

from django.conf import settings

# What listens on every address also listens on these.
LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def keep_address(host: str, port: int) -> None:
    host = LOOPBACK.get(host, host)
    (settings.HOME / "address").write_text(f"http://{f'[{host}]' if ':' in host else host}:{port}")


def link_to(path: str) -> str:
    """At the public address, or else where the server last listened."""
    kept = settings.HOME / "address"
    return (settings.PUBLIC_URL or (kept.read_text() if kept.exists() else "http://127.0.0.1:8000")) + path
