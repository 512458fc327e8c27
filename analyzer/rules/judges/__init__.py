"""What the log shows of the work that a claim is about. Each module is an ordered table of named reasons."""
