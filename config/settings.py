"""Settings. Everything that differs between installations comes from the environment."""

from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
import platformdirs
from django.utils.functional import lazy

from config.account_settings import *  # noqa: F403
from config.account_settings import ACCOUNT_APPS
from config.site_address import settings_for_url
from studies.data_folder import stored_secret_key

django_stubs_ext.monkeypatch()
env = environ.Env()

BASE_DIR = Path(__file__).resolve().parent.parent
_home = env.str("HYBRIDMARKET_HOME", "") or platformdirs.user_data_dir("hybridmarket")
DATA_FOLDER = Path(_home).expanduser().resolve()
REDIS_URL = env.str("REDIS_URL", "")
EMBEDDED = not REDIS_URL

DEBUG = False
# Lazy, so that a command that needs no data folder does not make one.
SECRET_KEY = env.str("SECRET_KEY", "") or lazy(stored_secret_key, str)(DATA_FOLDER)

SITE_URL = env.str("HYBRIDMARKET_URL", "http://127.0.0.1:8000").rstrip("/")
globals().update(settings_for_url(SITE_URL))

INSTALLED_APPS = [
    "config",
    "console",
    "botengine.forecaster",
    "botengine",
    "interviews",
    "markets",
    "surveys",
    "participants",
    "studies",
    *ACCOUNT_APPS,
    "rest_framework",
    "drf_spectacular",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "studies.middleware.page_defaults",
    "studies.middleware.RateLimits",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "studies.templatetags.shell",
            ],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "hybridmarket.sqlite3"}
}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Without `fullfsync`, a commit on macOS may still be in the drive's cache. Other systems ignore it.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
        "PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"]["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": 16, "timeout": 10},
        # The live queries look up a few hundred rows that are in memory; the defaults assume a spinning disk.
        "options": "-c random_page_cost=1.1 -c jit=off",
        **DATABASES["default"].get("OPTIONS", {}),
    }

if EMBEDDED:
    CACHES: dict[str, Any] = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        }
    }
    CHANNEL_LAYERS: dict[str, Any] = {
        "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.01}
else:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            # With a socket timeout, a subscriber that hears nothing for a while would raise.
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": None}], "capacity": 1000},
        }
    }
    CELERY_BROKER_URL = REDIS_URL

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "ticks"
CELERY_TASK_ROUTES = {"studies.tasks.run_jobs": {"queue": "slow"}}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 10_000
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

# Each kind of automated trader that may join a market; see markets.automated.TraderKind.
AUTOMATED_TRADERS = {
    "population": "botengine.enlistment.PopulationKind",
    "forecaster": "botengine.forecaster.enlistment.ForecasterKind",
}
# Language-model servers on private addresses that studies may use, each as host:port. See docs/forecaster.md.
FORECASTER_PRIVATE_SERVERS = env.list("FORECASTER_PRIVATE_SERVERS", default=[])
# Models and adapter folders that studies may run in the worker itself. Needs the `finetune` extra.
FORECASTER_LOCAL_MODELS = env.list("FORECASTER_LOCAL_MODELS", default=[])

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["markets.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["markets.api.authentication.HasToken"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "markets.api.errors.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Hybrid Market",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "markets.api.errors.document_errors",
    ],
    "ENUM_NAME_OVERRIDES": {
        "EventState": "markets.models.EventState",
        "OrderState": "markets.models.OrderState",
    },
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
# Uploads have no URL of their own: a view checks who is asking, then sends the file.
MEDIA_ROOT = DATA_FOLDER / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
# A survey question with a long list of choices posts three fields for each.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
# A pasted or corrected transcript.
DATA_UPLOAD_MAX_MEMORY_SIZE = 30 * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "config.log_format.Impersonal",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
