"""Judging a release: who can be singled out, what can be inferred, and whether it is still useful."""
