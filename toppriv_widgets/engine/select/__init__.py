"""Choosing columns: what each subset is worth, the searches among them, and the final ranking."""
