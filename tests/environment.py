"""Loaded before Django, so that tests never touch a real installation."""

import atexit
import os
import shutil
import tempfile

home = tempfile.mkdtemp(prefix="prigovor-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
for name in [name for name in os.environ if name.startswith("PRIGOVOR_")]:
    del os.environ[name]
os.environ.update(
    PRIGOVOR_HOME=home,
    DJANGO_SETTINGS_MODULE="reviewsite.settings",
    # Playwright keeps an event loop running, which Django would take for async code.
    DJANGO_ALLOW_ASYNC_UNSAFE="true",
)
