"""What several layers share: errors, settings, paths, times and the kinds of work. It imports no other layer."""
