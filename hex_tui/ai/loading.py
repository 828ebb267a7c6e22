"""Turns the name of a network into its evaluator."""

from hex_tui.ai.evaluator import Evaluator
from hex_tui.ai.network import Network, default_network
from hex_tui.ai.weights import Weights


def load(weights: Weights) -> Evaluator:
    if weights.is_built_in:
        return default_network() if weights == default_network().weights else Network(weights.path)
    from hex_tui.ai.katahex.network import KataHexNetwork

    return KataHexNetwork(weights)
