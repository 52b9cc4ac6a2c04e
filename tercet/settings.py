"""Settings. Everything an operator may change comes from the environment; see docs/running.md."""

import re
import sys
from pathlib import Path

import environ
import platformdirs
from django.utils.functional import lazy
from django.utils.module_loading import import_string

_env = environ.Env()
_PACKAGE = Path(__file__).resolve().parent

DATA_DIR = Path(_env("TERCET_DATA_DIR", default="") or platformdirs.user_data_dir("tercet", False))
DATA_DIR = DATA_DIR.expanduser().resolve()
PUBLIC_URL: str = _env("TERCET_PUBLIC_URL", default="").strip().rstrip("/").lower()
RESERVATION_SECONDS: float = _env.float("TERCET_RESERVATION_SECONDS", default=15 * 60)
REDIS_URL: str = _env("REDIS_URL", default="")
LEASE_SECONDS: float = _env.float("TERCET_LEASE_SECONDS", default=20)
MODELS_DIR: str = _env("TERCET_MODELS_DIR", default="")
# The kinds of job on the default queue that run a parser or fit models. A worker gives them a lane of their own.
SLOW_JOBS = ("probe-set", "audit")

DEBUG = False
# Lazy, so that a command which stores nothing makes no data folder.
SECRET_KEY = lazy(lambda: import_string("tercet.base.datafolder.secret_key")(), str)()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    _public = re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", PUBLIC_URL)
    if not _public:
        sys.exit("TERCET_PUBLIC_URL must be like https://tercet.example.org, with no path after the host.")
    ALLOWED_HOSTS.append(_public[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600  # browsers' preload lists ask for a year, so this is never for good

if _env("DATABASE_URL", default=""):
    _database = _env.db("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "tercet.sqlite3"}
if _database["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes writers queue up instead of failing on a lock upgrade, and FULL puts a vote on
    # disk before it is acknowledged.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-8000",
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "tercet",
    "tercet.jobs",
    "annotate",
    "adjudicate",
    "evaluation",
    "tercet.exporting",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "tercet.middleware.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tercet.middleware.protect_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "tercet.middleware.refuse_lost_body",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotate.middleware.limit_size",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "tercet.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps the templates beside the package, and a wheel inside it.
        "DIRS": [_PACKAGE.parent / "templates"] if (_PACKAGE.parent / "manage.py").exists() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "django.templatetags.i18n",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotate.views.access.project_context",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "annotate.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_NAME = "tercet_session"
SESSION_COOKIE_AGE = 90 * 24 * 3600  # volunteers have no e-mail to reset a forgotten password with
CSRF_FAILURE_VIEW = "tercet.views.stale_form"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotate.api.authentication.TokenAuthentication",
        "annotate.api.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "annotate.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
    "EXCEPTION_HANDLER": "annotate.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tercet",
    "VERSION": "1",
    "DESCRIPTION": "A token belongs to one member of one project. A lead makes one on the People page.",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],
}

LOCALE_PATHS = [_PACKAGE / "locale"]
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("sk", "Slovak"), ("it", "Italian")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
USE_TZ = True
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
