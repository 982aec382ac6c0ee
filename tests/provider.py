"""An OpenID Connect provider on loopback."""

from threading import Thread

import requests
from authlib.oauth2.rfc6749 import OAuth2Request
from oidc_provider_mock import app
from oidc_provider_mock._app import OpenIDCode
from werkzeug.serving import make_server

# The mock's last release for Python 3.11 uses names that Authlib's server side dropped in 1.10.
if hasattr(OpenIDCode, "get_jwt_config"):
    OAuth2Request.redirect_uri = property(lambda request: request.payload.redirect_uri)
    OAuth2Request.data = property(lambda request: request.payload.data)
    OpenIDCode.get_client_claims = lambda self, client: {"iss": self.get_jwt_config(None)["iss"]}
    OpenIDCode.resolve_client_private_key = lambda self, client: self.get_jwt_config(None)["key"]


class Provider:
    def __init__(self):
        self.server = make_server("127.0.0.1", 0, app(require_nonce=True), threaded=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.options = {"ISSUER": self.url, "CLIENT_ID": "id", "CLIENT_SECRET": "secret", "NAME": "Campus ID"}
        Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def knows(self, subject, **claims):
        requests.put(f"{self.url}/users/{subject}", json=claims, timeout=60).raise_for_status()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
