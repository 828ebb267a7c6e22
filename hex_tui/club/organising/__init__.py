"""What organisers can do, on the host and from their own screens."""
