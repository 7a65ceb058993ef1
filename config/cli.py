"""The `hybridmarket` command."""

import ast
import io
import os
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
APPS = ("config", "console", "botengine", "interviews", "markets", "surveys", "participants", "studies")
# Django's own commands that open the database; ours prepare the data folder themselves.
_NEED_THE_FOLDER = {"migrate", "makemigrations", "showmigrations", "dbshell"}
_NEED_THE_TABLES = {"shell", "changepassword"}


def _help_of(path: Path) -> str:
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Assign(targets=[ast.Name(id="help")], value=ast.Constant(value=str(text))):
                return text
    return ""


def overview() -> str:
    """The product's commands, read from their source so that asking does not wait for Django to load."""
    lines = ["Usage: hybridmarket COMMAND [--help]", ""]
    for app in APPS:
        for path in sorted((ROOT / app).rglob("management/commands/[!_]*.py")):
            lines += textwrap.wrap(f"  {path.stem:<20}{_help_of(path)}", 100, subsequent_indent=" " * 22)
    return "\n".join(
        [*lines, "", "Data is kept in HYBRIDMARKET_HOME. `hybridmarket help` lists Django's commands too."]
    )


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(overview())
        return
    # Results are for other programs too, so they do not depend on the locale or the system.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    import django
    from django.core.management import execute_from_command_line

    from studies.data_folder import create_data_folder, open_data_folder
    from studies.errors import Refused

    if sys.argv[1] in _NEED_THE_FOLDER:
        create_data_folder()
    elif sys.argv[1] in _NEED_THE_TABLES:
        django.setup()
        try:
            open_data_folder()
        except Refused as refusal:
            raise SystemExit(str(refusal)) from None
    execute_from_command_line(["hybridmarket", *sys.argv[1:]])
