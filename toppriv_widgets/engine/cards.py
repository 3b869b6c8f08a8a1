"""A compact display for notebooks that are read without a kernel. Callers pass sentences, never cells."""

from collections.abc import Mapping
from html import escape


def card(title: str, lines: Mapping[str, object]) -> str:
    style = 'style="text-align:left;vertical-align:top;padding:2px 12px 2px 0"'
    cells = (
        f"<th {style}>{escape(name)}</th><td {style}>{escape(str(text))}</td>" for name, text in lines.items() if text
    )
    rows = "".join(f'<tr style="background:none">{pair}</tr>' for pair in cells)
    # The classes stop dollar signs in column names from being typeset as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:56em"><b>{escape(title)}</b>'
        f'<table style="margin:4px 0;table-layout:auto">{rows}</table></div>'
    )
