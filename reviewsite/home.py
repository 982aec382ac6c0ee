"""The folder that holds an installation's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

PACKAGE_ROOT = Path(__file__).resolve().parent.parent


def open_home() -> Path:
    in_checkout = (PACKAGE_ROOT / "manage.py").exists()
    default = PACKAGE_ROOT / "var" if in_checkout else user_data_path("prigovor", appauthor=False)
    home = Path(os.environ.get("PRIGOVOR_HOME") or default).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Child processes start in another folder, where a relative path would mean another home.
    os.environ["PRIGOVOR_HOME"] = str(home)
    return home


def private_file(path: Path) -> Path:
    if not path.exists():
        path.touch(mode=0o600)
    return path


def kept_secret_key(home: Path) -> str:
    path = private_file(home / "secret-key")
    if not path.stat().st_size:
        with FileLock(home / "setup.lock"):
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
