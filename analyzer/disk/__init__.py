"""The disk as a witness. Everything here only reads."""
