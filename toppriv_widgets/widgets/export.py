"""The Export step."""

from pathlib import Path

from ..engine.errors import InputError
from ..engine.release.export.folder import FILES
from ..engine.release.release import Release
from ..study import Study
from ..study.memo import Recipe
from .live import Live, status
from .view import State, View, action

FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet", "arff": "ARFF (Weka)"}


class ExportPanel(View):
    """Write the release, and what its recipient needs, into a folder."""

    script = "export"

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._saving: tuple[Release, str, str] | None = None

    def state(self) -> State:
        release, waiting = Live(self.study).release()
        job = self.study.jobs.find("save") if self._saving and self._saving[0] is release else None
        withheld = [name for name in self.study.roles if release and name not in release.columns]
        return {
            "status": waiting,
            "release": release
            and {
                "holds": release.guarantee.holds,
                "limits": release.guarantee.limits,
                "rows": release.rows,
                "columns": list(release.columns),
                "withheld": withheld,
            },
            "folder": f"{self.study.stem}-release",
            "recipient": self.study.recipient,
            "beta": self.study.beta,
            "gifts": [
                f"{gift.recipient}, {gift.date}: {', '.join(gift.attributes)} ({gift.guarantee})"
                for gift in self.study.gifts
            ],
            "formats": FORMATS,
            "files": FILES,
            "saving": status(job),
            "saved": job and job.result and {"folder": str(job.result.parent), "data": job.result.name},
        }

    @action
    def save(self, folder: str, format: str, overwrite: bool = False) -> None:
        release, _ = Live(self.study).release()
        if release is None or not folder.strip():
            raise InputError(
                "Give the folder a name." if release else "The release is not ready yet. Try again in a moment."
            )
        study, self._saving = self.study, (release, folder, format)
        where = Path(folder.strip()), format, overwrite
        study.jobs.want(Recipe("save", None, lambda: study.give(release, study.recipient, *where)), afresh=True)

    @action
    def address(self, recipient: str | None = None, beta: float | None = None) -> None:
        self.study.recipient = self.study.recipient if recipient is None else recipient
        self.study.beta = self.study.beta if beta is None else beta

    @action
    def take_answer(self, answer: str) -> None:
        """The only question is whether to replace an earlier export."""
        if self._saving:
            self.save(*self._saving[1:], overwrite=True)
