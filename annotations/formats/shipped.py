"""Where the files that come with Prigovor are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA_DIR = _ROOT / "data"
FIXTURES_DIR = _ROOT / "fixtures"
