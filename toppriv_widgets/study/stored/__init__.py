"""A study outside the kernel: as a file, as a draft to restore, and as Python code."""
