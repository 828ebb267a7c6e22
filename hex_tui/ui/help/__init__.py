"""The help, which every screen can open."""
