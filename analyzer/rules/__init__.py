"""Claims held against evidence, and the rules that turn the outcome into findings."""
