"""Settings. Everything that an operator can change comes from the environment."""

import os
import re
import sqlite3
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from reviewsite import home
from reviewsite.home import kept_secret_key, open_home, private_file

PACKAGE_ROOT = home.PACKAGE_ROOT
HOME = open_home()
SECRET_KEY = os.environ.get("PRIGOVOR_SECRET_KEY") or kept_secret_key(HOME)
DEBUG = False
public = urlsplit(os.environ.get("PRIGOVOR_URL", "").rstrip("/"))
# The public address in two parts. Every route begins with the prefix, so `PUBLIC_URL + reverse(…)` is a link.
PUBLIC_URL, URL_PREFIX = public._replace(path="").geturl(), f"{public.path}/"
API_PREFIX = f"{URL_PREFIX}api/"
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if any(public):
    if not public.hostname or not re.fullmatch(
        r"https?://[^/?#]+(/[\w~-][\w.~-]*)*", public.geturl(), re.ASCII
    ):
        raise SystemExit(
            "PRIGOVOR_URL is an address such as https://prigovor.example.org or "
            "https://example.org/tools/prigovor, with only a-z, A-Z, 0-9 and . _ ~ - in its path."
        )
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS_PROXY = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS_PROXY
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS_PROXY else 0
# Whether HSTS should bind subdomains and browsers' preload lists is for the domain's owner to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies ignore ports, so the usual names would collide with other Django apps on the same machine.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "prigovor_session", "prigovor_csrf"
CSRF_FAILURE_VIEW = "annotations.web.failures.csrf_failure"

DATABASES: dict[str, Any]
if database_url := os.environ.get("DATABASE_URL"):
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise SystemExit("DATABASE_URL starts with postgres://. Leave it unset to use the embedded database.")
    DATABASES = {"default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)}
elif sqlite3.sqlite_version_info < (3, 35):  # for INSERT ... RETURNING
    raise SystemExit(
        f"Prigovor needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
        "Install a newer Python, or set DATABASE_URL to use PostgreSQL."
    )
else:
    DATABASES = {
        "default": {
            "ENGINE": "reviewsite.sqlite",
            "NAME": private_file(HOME / "prigovor.sqlite3"),
            "CONN_MAX_AGE": 60,  # a connection reads the planner's statistics only when it opens
            "TEST": {"NAME": ":memory:"},  # pytest-django assumes this only of Django's own backend
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": (
                    # On macOS, a plain fsync leaves the write in the drive's cache.
                    "PRAGMA fullfsync=ON;"
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000;"
                    # Without this, INSERT OR REPLACE would slip past the trail's delete trigger.
                    "PRAGMA recursive_triggers=ON;"
                    # Redacted text and erased contacts must not linger in free pages.
                    "PRAGMA secure_delete=ON"
                ),
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "annotations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "ninja",  # or its reference page would load its script from a CDN
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewsite.stack_room.stack_room",
    "reviewsite.cookies.under_prefix",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "annotations.web.language.LanguageMiddleware",
    "csp.middleware.CSPMiddleware",
    "annotations.web.failures.FailureMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "reviewsite.urls"
WSGI_APPLICATION = "reviewsite.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotations.web.accounts.provider.ways_in",
            ],
            "builtins": ["django.templatetags.i18n", "annotations.templatetags.prigovor"],
        },
    }
]

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"
PASSWORD_RESET_TIMEOUT = 3 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
OIDC_ISSUER = os.environ.get("PRIGOVOR_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("PRIGOVOR_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("PRIGOVOR_OIDC_CLIENT_SECRET", "")
OIDC_NAME = os.environ.get("PRIGOVOR_OIDC_NAME") or urlsplit(OIDC_ISSUER).hostname
if len({bool(OIDC_ISSUER), bool(OIDC_CLIENT_ID), bool(OIDC_CLIENT_SECRET)}) > 1:
    raise SystemExit(
        "PRIGOVOR_OIDC_ISSUER, PRIGOVOR_OIDC_CLIENT_ID and PRIGOVOR_OIDC_CLIENT_SECRET go together."
    )
if OIDC_ISSUER and not re.match(r"https://\w|http://(127\.0\.0\.1|localhost)(:\d+)?(/|$)", OIDC_ISSUER):
    raise SystemExit("PRIGOVOR_OIDC_ISSUER is the provider’s address, and starts with https://.")
PASSWORDS = {"on": True, "off": False}.get(os.environ.get("PRIGOVOR_PASSWORDS") or "on")
if PASSWORDS is None or not (PASSWORDS or OIDC_ISSUER):
    raise SystemExit("PRIGOVOR_PASSWORDS is on or off, and can be off only with PRIGOVOR_OIDC_ISSUER.")
PASSWORD_BACKEND, SIGN_ON_BACKEND = "django.contrib.auth.backends.ModelBackend", "reviewsite.sign_on.Backend"
# Switching a way in off also ends the sessions that began by it.
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    *([PASSWORD_BACKEND] if PASSWORDS else []),
    *([SIGN_ON_BACKEND] if OIDC_ISSUER else []),
]
# By name and address together, so that a stranger's guesses lock out only the stranger.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
AXES_LOCKOUT_CALLABLE = "annotations.web.failures.too_many_attempts"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],  # charts, and the icons of the API reference
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

EMAIL_BACKEND = "reviewsite.smtp.EmailBackend"
# Without a host, no mail is sent.
EMAIL_HOST = os.environ.get("PRIGOVOR_SMTP_HOST", "")
SMTP_PORTS = {"starttls": 587, "tls": 465, "none": 25}
SMTP_SECURITY = os.environ.get("PRIGOVOR_SMTP_SECURITY") or "starttls"
SMTP_PORT = os.environ.get("PRIGOVOR_SMTP_PORT") or str(SMTP_PORTS.get(SMTP_SECURITY))
DEFAULT_FROM_EMAIL = os.environ.get("PRIGOVOR_SMTP_FROM", "")
if SMTP_SECURITY not in SMTP_PORTS or not SMTP_PORT.isdecimal():
    raise SystemExit("PRIGOVOR_SMTP_SECURITY is starttls, tls or none, and PRIGOVOR_SMTP_PORT is a number.")
if EMAIL_HOST and "@" not in DEFAULT_FROM_EMAIL:
    raise SystemExit("To send mail, set PRIGOVOR_SMTP_FROM to the sender’s address.")
EMAIL_PORT, EMAIL_TIMEOUT = int(SMTP_PORT), 15
EMAIL_USE_TLS, EMAIL_USE_SSL = SMTP_SECURITY == "starttls", SMTP_SECURITY == "tls"
EMAIL_HOST_USER = os.environ.get("PRIGOVOR_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("PRIGOVOR_SMTP_PASSWORD", "")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("hr", "Hrvatski")]
LANGUAGE_COOKIE_NAME, LANGUAGE_COOKIE_AGE = "prigovor_language", 365 * 24 * 3600
LANGUAGE_COOKIE_SECURE, LANGUAGE_COOKIE_HTTPONLY, LANGUAGE_COOKIE_SAMESITE = BEHIND_TLS_PROXY, True, "Lax"
TIME_ZONE = "UTC"

FILE_UPLOAD_PERMISSIONS = 0o600

DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # an upload maps up to hundreds of columns and labels

STATIC_URL = f"{URL_PREFIX}static/"
# Served straight from the packages, so that nobody has to run collectstatic.
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "reviewsite.logs.WithoutLinks", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "prigovor": {"level": "INFO"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
