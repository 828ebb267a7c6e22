"""The club's rules and its database. No Textual and no SSH. `club.Club` ties them together."""
