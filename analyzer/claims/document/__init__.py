"""An answer as passages and sentences. Nothing here knows a language."""
