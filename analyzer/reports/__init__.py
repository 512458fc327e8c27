"""One file per format, all from the one report type. Text from a log stays text in each."""
