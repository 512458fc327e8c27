"""Looks at the files on disk, as a second witness beside the log. Nothing here writes."""
