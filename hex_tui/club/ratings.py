"""Ratings on the familiar scale, from OpenSkill's Thurstone-Mosteller model."""

from collections.abc import Sequence
from typing import NamedTuple

from hex_tui.engine import Colour, GameState

# With this spread of performance, a lead of 400 is odds of about ten to one, as in Elo.
_BETA = 210.0
# Added to the deviation before each game, so that a rating can always still move.
_DRIFT = 10.0
_PROVISIONAL_ABOVE = 200.0


class Rating(NamedTuple):
    """`deviation` is one standard deviation."""

    value: float = 1500.0
    deviation: float = 350.0

    def __str__(self) -> str:
        return f"{self.value:.0f}?" if self.deviation > _PROVISIONAL_ABOVE else f"{self.value:.0f}"

    @property
    def in_full(self) -> str:
        return f"{self.value:.0f} ± {self.deviation:.0f}"


def _place(state: GameState, colour: Colour) -> int:
    """The winner, then whoever was still playing, then the others, last out first."""
    if colour in state.out and colour is not state.winner:
        return 2 + len(state.out) - state.out.index(colour)
    return 1 if colour is state.winner else 2


def after_game(state: GameState, ratings: Sequence[Rating]) -> list[Rating]:
    """Both lists are by colour."""
    from openskill.models import ThurstoneMostellerFull

    new = Rating()
    # The usual gamma would keep a newcomer's rating provisional for twenty games.
    model = ThurstoneMostellerFull(
        mu=new.value, sigma=new.deviation, beta=_BETA, tau=_DRIFT, gamma=lambda *_, **__: 1.0
    )
    teams = [[model.rating(mu=each.value, sigma=each.deviation)] for each in ratings]
    places = [float(_place(state, colour)) for colour in state.rules.colours]
    return [Rating(player.mu, player.sigma) for (player,) in model.rate(teams, ranks=places)]
