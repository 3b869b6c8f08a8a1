"""Clicks as code."""

from .view import State, View


class CodePanel(View):
    """The Python that repeats the study, as it is now."""

    script = "code"

    def state(self) -> State:
        return {"code": self.kept("code", (vars(self.study.choices()), self.study.reading), self.study.to_code)}
