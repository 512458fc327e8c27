"""What the calls did to files, tests and git. Nothing here reads prose."""
