"""The stated limits. Input past one is refused before any work is done on it."""

FILE_BYTES = 300 * 2**20
KEPT_BYTES = 150 * 2**20  # of points and cells, for a browser to keep and to hand back
UNPACKED_BYTES = 1024 * 2**20
ROWS = 5_000_000
GENERATED_ROWS = 1_000_000
COLUMNS = 2_000
CELLS = 60_000_000
MAGNITUDE = 1e300  # beyond it, a difference of two coordinates can overflow

K = 200
ELL = 100.0
CORESET_SIZE = 100_000
LEAST_EPS = 0.01
N_INIT = 50
EXACT_ROWS = 14  # distinct rows for the exact search; each one more triples its time
MIXTURE_CELLS = 20_000_000  # rows × k; EM holds several such tables
WARD_ROWS = 100_000  # about 15 seconds
DENSITY_ROWS = 50_000  # the same; its time grows with the square
METHOD_SECONDS = 20.0  # for one call of a method file, unless the command line says otherwise
SEED = 2**32 - 1
NAME = 300  # characters
EDITS = 20_000
LINK_CHARACTERS = 7_000
