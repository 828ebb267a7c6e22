"""Everything that the club keeps. Every line of SQL and every migration is in this package."""
