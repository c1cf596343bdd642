"""What a spreadsheet makes of text that it is handed, by file or by clipboard."""

import re

LONGEST_FORMULA = 8_191  # Characters, after the equals sign.
RUNS_AS_FORMULA = r"^(\s*[-=+@]|[\t\r])"
DEFUSED = r"'\1"


def defused(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet would run."""
    return re.sub(RUNS_AS_FORMULA, DEFUSED, text)
