"""How much lsviz accepts. Past a limit comes a refusal; docs/hosting.md lists them for users."""

FILE_BYTES = 200 * 2**20
UNPACKED_BYTES = 500 * 2**20
STYLE_BYTES = 32 * 2**20  # A workbook's styles are parsed whole, into many times their size.
SVG_BYTES = 6 * 2**20  # Of a picture that is to be made into a PDF.
ROWS = 5_000_000
COLUMNS = 2_000
CELLS = 50_000_000
PARAMETERS = 200
DESIGN_CELLS = 100_000_000  # rows × terms
GROUPS = 30
FORMULA_CHARACTERS = 2_000
FORMULA_DEPTH = 50
PASTED_CHARACTERS = 2_000_000  # In a live page, which reads them without Arrow.
ADDED_ROWS = 20_000
ADDED_CELLS = 1_000_000
PINS = 12
UNDO_STEPS = 200
UNDO_CELLS = 20_000_000  # in the earlier tables that undo can bring back
KEPT_BYTES = 10 * 2**20
LINK_CHARACTERS = 100_000
LINK_CELLS = 100_000
SERVER_BYTES = 4 * 2**30  # in all visitors' data together
RELOAD_SECONDS = 10
SOCKET_BYTES = 64 * 2**20  # Room for the largest paste or kept work, however it is escaped.
SOCKET_MESSAGES_A_SECOND = 250
KEPT_CELLS = 400_000
