"""How much lsviz accepts. Past a limit comes a refusal; docs/hosting.md lists them for users."""

FILE_BYTES = 200 * 2**20
UNPACKED_BYTES = 500 * 2**20
ROWS = 5_000_000
COLUMNS = 2_000
CELLS = 50_000_000
PARAMETERS = 200
DESIGN_CELLS = 100_000_000  # rows × terms
GROUPS = 30
FORMULA_CHARACTERS = 2_000
FORMULA_DEPTH = 50
