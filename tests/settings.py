"""The product's settings, pointed away from the user's own study. Child processes inherit the environment set here."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for variable in list(os.environ):
    if variable in ("DATABASE_URL", "REDIS_URL") or (variable.startswith("COI_") and "_TEST_" not in variable):
        del os.environ[variable]
os.environ["COI_DATA_DIR"] = tempfile.mkdtemp(prefix="coi-test-")
atexit.register(shutil.rmtree, os.environ["COI_DATA_DIR"], ignore_errors=True)
if server := os.environ.get("COI_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = urlsplit(server)._replace(path=f"/test_coi_{os.getpid()}").geturl()
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from coi_site.settings import *  # noqa: E402, F403
from coi_site.settings import DATABASES  # noqa: E402

# The database that child processes open is the test database itself.
DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
