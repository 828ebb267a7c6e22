"""Small JSON files that a person can read and edit: settings, and progress in lessons."""

import json
from pathlib import Path
from typing import Any

from hex_tui.storage.files import reason
from hex_tui.storage.writer import BackgroundWriter

VERSION = 1


class JsonFile:
    """Keys that we do not know are kept. A damaged or newer file is named in `problem`, and is
    never rewritten.
    """

    def __init__(self, path: Path, writer: BackgroundWriter) -> None:
        self._path, self.writer = path, writer
        self.problem = ""
        self.values = self.read()

    def read(self) -> dict[str, Any]:
        try:
            values = json.loads(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            return self._give_up(f"cannot be read ({reason(error)})")
        except (ValueError, RecursionError):
            return self._give_up("is damaged")
        if not isinstance(values, dict):
            return self._give_up("is damaged")
        if values.get("version", VERSION) != VERSION:
            self._give_up("is from a newer hex-tui")
        return values

    def _give_up(self, why: str) -> dict[str, Any]:
        self.problem = f"{self._path.name} {why}, and is left as it is."
        return {}

    def update(self, **changes: object) -> None:
        if all(self.values.get(name) == value for name, value in changes.items()):
            return
        # Another running copy may have changed other keys.
        self.writer.flush()
        self.values = {**self.values, **self.read(), **changes}
        if not self.problem:
            self.writer.write(
                self._path, json.dumps({"version": VERSION, **self.values}, indent=2) + "\n"
            )


class Progress:
    """The ids of finished lessons and solved puzzles."""

    def __init__(self, file: JsonFile) -> None:
        self.file = file

    def done(self, kind: str) -> set[str]:
        ids = self.file.values.get(kind)
        return set(map(str, ids)) if isinstance(ids, list) else set()

    def finish(self, kind: str, identifier: str) -> None:
        known = self.done(kind)
        self.file.values |= self.file.read()
        self.file.update(**{kind: sorted(known | self.done(kind) | {identifier})})
