"""Read from saved lessons which exercises have been answered. No code in a notebook is run."""
