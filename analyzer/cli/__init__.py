"""The commands. Reports go to standard output, all else to standard error."""
