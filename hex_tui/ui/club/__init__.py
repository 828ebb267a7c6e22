"""The club's pages, dialogs and chat."""
