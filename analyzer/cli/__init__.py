"""The commands. Reports go to standard output, and everything else goes to standard error."""
