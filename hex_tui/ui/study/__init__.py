"""The study: a record to step through, edit and analyse, and its report."""
