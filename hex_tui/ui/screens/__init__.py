"""The screens. None imports another: each posts a message, and the app navigates."""
