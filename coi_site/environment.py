"""Settings as people type them. A wrong one is named, but its value is never shown, since it may hold a password."""

from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

_ESCAPES = "In a password, write characters such as # / ? @ as %23 %2F %3F %40."


def database(url: str) -> dict[str, Any]:
    try:
        given = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError:
        given = {}
    if not str(given.get("ENGINE")).endswith((".postgresql", ".sqlite3")) or not given["NAME"]:
        raise ImproperlyConfigured(f"DATABASE_URL needs the form postgresql://user:password@host/name. {_ESCAPES}")
    return given


def redis_address(url: str) -> str:
    """Celery would take anything else for the address of another kind of broker, and wait for it for ever."""
    try:
        parts = urlsplit(url)
        is_right = parts.scheme in ("redis", "rediss") and parts.port != 0 and int(parts.path.strip("/") or 0) >= 0
    except ValueError:
        is_right = False
    if not (is_right or url.startswith("redis+socket://")):
        raise ImproperlyConfigured(f"REDIS_URL needs the form redis://host:6379/0. {_ESCAPES}")
    return url


def public_address(url: str) -> str:
    """In lower case, as a browser names it in its Origin header."""
    url = (url if "://" in url else f"https://{url}").rstrip("/").lower()
    try:
        parts = urlsplit(url)
        is_right = parts.hostname and parts.port != 0 and url in (f"http://{parts.netloc}", f"https://{parts.netloc}")
    except ValueError:
        is_right = False
    if not is_right:
        raise ImproperlyConfigured("COI_PUBLIC_URL needs the form https://coi.example.org, with no path.")
    return url


def stale_seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise ImproperlyConfigured("COI_JOB_STALE_SECONDS needs a number above 0.")
    return float(text)
