"""Open, Import and Save as. Only the app at this keyboard has them."""
