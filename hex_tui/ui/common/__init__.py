"""What two features or more use, apart from the board."""
