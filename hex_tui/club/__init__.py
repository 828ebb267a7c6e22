"""The club, with no Textual and no SSH.

The rules are plain objects that know no database. `store` has all the SQL, and `club.Club` joins
the two.
"""
