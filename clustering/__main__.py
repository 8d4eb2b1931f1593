"""`python -m clustering` is the `kstable` command."""

import sys

from clustering.cli import main

sys.exit(main())
