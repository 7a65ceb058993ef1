"""Finding what apps declare in a module of an agreed name, so that nothing is listed twice."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings


@cache
def declared(module: str, name: str) -> tuple[Any, ...]:
    """The entries of the list `name` in `module` of each app and of its packages, from the top layer down."""
    folders = [Path(app.path) for app in apps.get_app_configs() if Path(app.path).parent == settings.BASE_DIR]
    files = [
        file.relative_to(settings.BASE_DIR)
        for folder in folders
        for file in [*folder.glob(f"{module}.py"), *sorted(folder.glob(f"*/{module}.py"))]
    ]
    modules = [import_module(".".join(file.with_suffix("").parts)) for file in files]
    return tuple(entry for each in modules for entry in getattr(each, name, ()))
