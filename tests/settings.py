"""The product's settings, with a throwaway data folder and a database that a real server can share."""

import atexit
import os
import shutil
import tempfile

os.environ["HYBRIDMARKET_HOME"] = tempfile.mkdtemp(prefix="hybridmarket-test-")
os.environ.pop("REDIS_URL", None)
atexit.register(shutil.rmtree, os.environ["HYBRIDMARKET_HOME"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_FOLDER, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}
else:
    # Tests' threads come and go without handing their connections back to a pool.
    del DATABASES["default"]["OPTIONS"]["pool"]
    DATABASES["default"]["TEST"] = {"NAME": f"test_hybridmarket_{os.getpid()}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ACCOUNT_RATE_LIMITS = False
# Looking for each static file when it is asked for saves listing them all for every test client.
WHITENOISE_AUTOREFRESH = True
