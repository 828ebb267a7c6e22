"""How and where the network is computed while it trains. `base.Backend` is the interface."""
