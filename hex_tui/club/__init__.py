"""Tables, who may sit at them, and their limits. No Textual and no SSH."""
