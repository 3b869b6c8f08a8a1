"""Thin views of a Study. Each has a counterpart in js/src/widgets."""
