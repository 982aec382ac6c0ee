"""A stock Firefox, driven over WebDriver BiDi."""

import os
import shutil

import pytest

# It resolves no names and asks no proxy, so it reaches only the tests' servers.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "dom.push.connection.enabled": False,
}


def launch_firefox(playwright):
    names = (os.environ.get("FIREFOX", "firefox"), "firefox-esr")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Firefox is not on the PATH; install it or set FIREFOX")
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=OFFLINE
    )
