"""The cells of a CSV file."""

FORMULA = tuple("=+-@\t\r")
"""What makes a spreadsheet run a cell."""


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA) else cell
