"""A searchable index of the saved games. docs/library.md describes it."""
