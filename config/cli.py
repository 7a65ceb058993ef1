"""The `hybridmarket` command."""

import os
import sys

# Django's own commands that open the database; ours prepare the data folder themselves.
_OPEN_THE_DATABASE = {"migrate", "makemigrations", "showmigrations", "shell", "dbshell", "changepassword"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    from django.core.management import execute_from_command_line

    if _OPEN_THE_DATABASE.intersection(sys.argv[1:2]):
        from studies.data_folder import create_data_folder

        create_data_folder()
    execute_from_command_line(["hybridmarket", *sys.argv[1:]])
