"""Tables: the places at which games are played."""
