"""Differentially private releases: rows made up from noisy counts.

Only `noise` turns what was counted from the rows into something that may be published.
"""
