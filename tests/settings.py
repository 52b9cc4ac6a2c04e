"""The real settings, kept away from the developer's own data."""

import atexit
import os
import shutil
import tempfile

_scratch = tempfile.mkdtemp(prefix="tercet-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("TERCET_") or name == "REDIS_URL"]:
    del os.environ[_name]
os.environ["TERCET_DATA_DIR"] = _scratch
os.environ["DATABASE_URL"] = os.environ.get("TEST_POSTGRES_URL", "")

from tercet.settings import *  # noqa: E402, F403
from tercet.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, because threads must meet the locks that they meet in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
