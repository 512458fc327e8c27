"""One audit from end to end: it reads a log, judges each run, and returns the masked reports."""
