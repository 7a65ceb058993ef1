"""Finding what apps declare in a module of an agreed name, so that nothing is listed twice."""

from functools import cache
from importlib import import_module
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule


@cache
def declared(module: str, name: str) -> tuple[Any, ...]:
    """The entries of the list `name` in each app's `module`, from the top layer down."""
    return tuple(
        entry
        for app in apps.get_app_configs()
        if module_has_submodule(app.module, module)
        for entry in getattr(import_module(f"{app.name}.{module}"), name, ())
    )
