"""Many logs at once: finding them, sharing out the work, and comparing the runs."""
