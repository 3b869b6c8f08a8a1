"""The Workbench's choices, kept as they are made, in case the kernel restarts or the cell is run again."""

import json
import threading
import time
from contextlib import suppress

from ...engine.errors import InputError
from ...engine.files import home
from ...engine.table.reading import ReadOptions
from ..tagging import Tagging
from . import file, values


class Draft:
    """``offer`` is an earlier draft for the same data, if it differs from how this study began."""

    def __init__(self, study: Tagging) -> None:
        self._study, self._lock = study, threading.Lock()
        self._path = home() / "drafts" / f"{file.fingerprint(study.cells.columns)}.json"
        self._last = file.choices_of(study)
        self.offer: file.Document | None = None
        with suppress(OSError, ValueError, KeyError, TypeError):
            earlier = json.loads(self._path.read_bytes())
            if earlier["version"] == file.VERSION and any(earlier[part] != self._last[part] for part in self._last):
                self.offer, self.when = (
                    earlier,
                    time.strftime("%Y-%m-%d %H:%M", time.localtime(self._path.stat().st_mtime)),
                )

    def keep(self) -> None:
        """A draft is a courtesy: where it cannot be written, work goes on."""
        with self._lock, suppress(InputError, OSError):
            if (now := file.choices_of(self._study)) != self._last:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.write(self._path, {"version": file.VERSION, **now}, overwrite=True)
                self._last = now

    def restore(self) -> None:
        if offer := self.offer:
            study = self._study
            # Functions and the user's own estimators are not in a draft. The cell has just set them again.
            own = {
                name: getattr(study, name)
                for name, value in offer["choices"].items()
                if '"$type": "python"' in json.dumps(value)
            }
            study.read_with(ReadOptions(**values.decode(offer["reading"])))
            file.restore(study, offer["choices"], **own)
            self.offer = None
