"""Any container of events, read into typed events that know their line."""
