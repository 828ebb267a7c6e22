"""The Hex Text Protocol, as an engine and as a client of other engines."""
