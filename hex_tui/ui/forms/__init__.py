"""The forms for a new game and for the settings, which several features open."""
