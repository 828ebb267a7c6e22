"""Line mode: the same match with no cursor movement, and without Textual."""
