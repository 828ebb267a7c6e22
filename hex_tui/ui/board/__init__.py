"""Where cells lie on the screen and how they are drawn. No Textual here."""
