"""Self-play and training. Needs the `train` extra; nothing else imports it."""
