"""The ways people write that a cell is missing, in lower case."""

_SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}

# Among categories, "None" and "unknown" are answers.
NOT_A_CATEGORY = frozenset({"", "?", "na", "n/a", "nan", "null", "<na>", "\\n", *_SHEET_ERRORS})

NOT_A_NUMBER = NOT_A_CATEGORY | {
    *("-", "--", "–", "—", ".", "..", "n.a.", "k.a.", "nat", "none", "missing", "unknown"),
    *(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")),
}
