"""Every limit of size and nesting past which input is refused. A test holds `docs/limits.md` to these.

Caps on effort, or on how much is shown, refuse nothing. They belong beside the code that they tune.
"""

MB = 2**20

# Files.
FILE_BYTES = 8 * MB
ENGINE_FILE_BYTES = 256 * MB
GENERATED_FILE_BYTES = 1024 * MB
TRACE_LINE_CHARACTERS = 64_000_000
CSV_CELL_CHARACTERS = 131_072  # The `csv` module's own, which is global to the process and so left alone.
CSV_TARGETS = 1000
FILE_NESTING = 64
ALIASED_VALUES = 200_000
BASES = 16

# Definitions.
CONSIDERATION_NESTING = 16
EXAMPLE_STEPS = 1000
USE_NESTING = 8
NAMED_CONSIDERATION_PARTS = 1000
CONDITION_NESTING = 16
FORMULA_CHARACTERS = 2000
FORMULA_NESTING = 32
INPUT_CHAIN = 16
REMEMBERED_TARGETS = 4096
CHAIN_NESTING = 16
CHAIN_STEPS = 256
MAP_METRES = 100_000  # Farther from the origin, floats are too coarse for the navigation mesh.

# Work.
RUN_STEPS = 10_000_000_000
RUNS = 1_000_000
WORKERS = 1024
TUNING_EFFORT = 1_000_000
SCORE_CALLS = 1_000_000_000
SCORE_SECONDS = 120  # Unless the user gives another timeout.
GROWTH_SITES = 500
STUDIO_RUN_BYTES = 512 * MB

# Crowds.
CROWD_AGENTS = 100_000_000
CROWD_CANDIDATES = 2**22  # Targets times actions. float32 cannot number more.
CROWD_DRAWN_CANDIDATES = 2**14  # A random selector keeps 8 kB a thread for each.

# Pictures.
PLOT_PANELS = 96
VIEW_PIXELS = 4000
