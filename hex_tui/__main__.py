"""`python -m hex_tui`."""

import sys

from hex_tui.cli import main

sys.exit(main())
