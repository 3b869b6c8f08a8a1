"""The state of one study: the user's choices, and the results that follow from them."""

from .study import Study

__all__ = ["Study"]
