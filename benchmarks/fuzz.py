"""Feed a command damaged copies of a sample file. It must read each one or refuse it with a message.

    python benchmarks/fuzz.py --runs 300 interview.vtt import_transcript {} --check --json

Damage follows the file's form: values inside JSON, members inside a zip, else bytes. Exits 1 on any crash.
"""

import argparse
import io
import json
import os
import random
import re
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

ODD_VALUES: list[Any] = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    "",
    "x",
    "\ud800",
    "\0",
    [],
    [None],
    {},
    {"1": None},
]
ODD_BYTES = [
    b"",
    b"\0",
    b"-1",
    b"0",
    b"9" * 30,
    b"1e999",
    b"nan",
    b'"',
    b"<",
    b"\n",
    b",",
    b"\xff",
    "٣²".encode(),
]


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def damage(data: bytes, dice: random.Random) -> bytes:
    if data.startswith(b"PK") and dice.random() < 0.9:
        source, copy = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        [victim] = dice.choices(source.infolist(), [member.file_size**0.5 for member in source.infolist()])
        with zipfile.ZipFile(copy, "w") as target:
            for member in source.infolist():
                content = source.read(member)
                target.writestr(member.filename, damage(content, dice) if member is victim else content)
        return copy.getvalue()
    if data.startswith(b"{") and dice.random() < 0.9:
        content = json.loads(data)
        for parent, key in dice.choices(list(_places(content)), k=dice.randint(1, 8)):
            parent[key] = dice.choice(ODD_VALUES)
        return json.dumps(content).encode()
    for _ in range(dice.randint(1, 4)):
        start = dice.randrange(len(data) + 1)
        word = re.compile(rb"[\w.]+").search(data, start)
        start, end = word.span() if word and dice.random() < 0.7 else (start, start + dice.randrange(40))
        data = data[:start] + dice.choice([*ODD_BYTES, data[start:end] * 2]) + data[end:]
    return data


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("sample", type=Path)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="with {} in the file's place")
    options = parser.parse_args()
    import django
    from django.core.management import CommandError, call_command

    dice, endings = random.Random(options.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", HYBRIDMARKET_HOME=folder)
        django.setup()
        path = Path(folder) / options.sample.name
        for _ in range(options.runs):
            path.write_bytes(damage(options.sample.read_bytes(), dice))
            try:
                arguments = [str(path) if word == "{}" else word for word in options.command]
                call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())
                endings["read"] += 1
            except CommandError:
                endings["refused"] += 1
            except Exception as error:
                frames = [
                    each
                    for each in traceback.extract_tb(error.__traceback__)
                    if "-packages" not in each.filename
                ]
                endings[f"{type(error).__name__} at {frames[-1].filename}:{frames[-1].lineno}"] += 1
    print(options.sample.name, dict(endings))
    sys.exit(bool(endings.keys() - {"read", "refused"}))


if __name__ == "__main__":
    main()
