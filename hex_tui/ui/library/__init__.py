"""Lists of games: the library, or the games of one file."""
