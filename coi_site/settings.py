"""Everything that can be set comes from the environment; docs/administration.md lists it. Importing writes nothing."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import platformdirs
from django.utils.functional import SimpleLazyObject

from coi_site import __version__, environment
from coi_site.secret import stored_secret

DATA_DIR = Path(os.environ.get("COI_DATA_DIR") or platformdirs.user_data_dir("coi-curator")).expanduser().resolve()
DEMO = os.environ.get("COI_DEMO") == "1"
# The demo shares nothing with the user's study: no folder, server, secret or cookie.
_environment = {} if DEMO else dict(os.environ)
if DEMO:
    DATA_DIR /= "demo"
    SESSION_COOKIE_NAME = "demo_sessionid"
    CSRF_COOKIE_NAME = "demo_csrftoken"

# A wheel carries templates and static files inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = _environment.get("COI_SECRET_KEY") or SimpleLazyObject(lambda: stored_secret(DATA_DIR))
DEBUG = False

ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *_environment.get("COI_ALLOWED_HOSTS", "").replace(",", " ").split(),
]
PUBLIC_URL = _environment.get("COI_PUBLIC_URL", "")
if PUBLIC_URL:
    PUBLIC_URL = environment.public_address(PUBLIC_URL)
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https://")
TRUSTED_PROXY = _environment.get("COI_TRUSTED_PROXY") or ("127.0.0.1" if BEHIND_TLS else "")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
# A lab's server has no say over other hosts under its name, so HSTS covers no subdomains and asks for no preloading.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# One adjudication can send thousands of rows.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

VERSION = __version__

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
    "curation",
    "analysis",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "coi_site.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "coi_site.logs.log_requests",
    "coi_site.middleware.no_stored_pages",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "coi_site.middleware.DatabaseAway",
]
ROOT_URLCONF = "coi_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "curation.views.navigation.navigation",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "template_partials.templatetags.partials"],
        },
    }
]

DATABASES: dict[str, dict[str, Any]]
if _environment.get("DATABASE_URL"):
    DATABASES = {"default": environment.database(_environment["DATABASE_URL"])}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "study.sqlite3"}}
if "sqlite" in str(DATABASES["default"]["ENGINE"]):
    DATABASES["default"]["ENGINE"] = "curation.sqlite"
    DATABASES["default"]["CONN_MAX_AGE"] = None
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that starts to write fails at once while another writes; an immediate one waits.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-65536",
    }
else:
    # A restore looks for this name among the database's clients. A silent server would hold a page for two minutes.
    _OPTIONS = {"application_name": "coi-curator", "connect_timeout": 10}
    DATABASES["default"]["OPTIONS"] = _OPTIONS | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "curation.User"
AUTHENTICATION_BACKENDS = ["curation.sessions.People"]
SESSION_ENGINE = "curation.sessions"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

REST_FRAMEWORK = {
    "EXCEPTION_HANDLER": "curation.api.errors.as_response",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
    # An error can quote half a surrogate pair from the request, which only an escape can hold.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "COI Curator",
    "VERSION": VERSION,
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Choices stay with their fields, and get no names of their own.
    "POSTPROCESSING_HOOKS": [],
}

USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# A running job whose heartbeat is older than this is taken for dead.
JOB_STALE_SECONDS = environment.stale_seconds(os.environ.get("COI_JOB_STALE_SECONDS") or "20")
EMBEDDED_QUEUE = None if _environment.get("REDIS_URL") else DATA_DIR / "queue.sqlite3"
CELERY_BROKER_URL = (
    f"sqla+sqlite:///{quote(EMBEDDED_QUEUE.as_posix(), safe='/:')}"
    if EMBEDDED_QUEUE
    else environment.redis_address(_environment["REDIS_URL"])
)
# Acknowledgement stays early: with a late one, Redis would start a long job again while it still ran.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_DEFAULT_QUEUE = "coi_curator"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# A page never waits for a broker that is away, and a worker never gives up on one.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {} if EMBEDDED_QUEUE else {"socket_connect_timeout": 2, "max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True

_LOG_LEVEL = "INFO" if os.environ.get("COI_LOG", "").lower() == "all" else "WARNING"
# With debug off, Django's default would only try to email its errors.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "coi_site.logs.WithoutTokens", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "coi": {"level": _LOG_LEVEL},
        "curation": {"level": _LOG_LEVEL},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
