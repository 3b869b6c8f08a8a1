"""Protecting rows: the methods, and the Release that each of them makes."""
