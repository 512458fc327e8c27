"""Shell commands: each wrote these paths, wrote nothing, or may have written."""
