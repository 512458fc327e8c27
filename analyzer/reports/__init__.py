"""The report (`model.py`), and one file for each format that shows it. Text from a log stays text in each."""
