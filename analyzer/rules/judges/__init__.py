"""What the log shows of the work that a claim is about. Most judges are an ordered table of named reasons."""
