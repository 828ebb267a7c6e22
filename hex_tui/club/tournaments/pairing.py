"""Who plays whom, and who moves first."""

from collections.abc import Callable, Sequence

from hex_tui.club.tournaments.tournament import Pairing, Tournament

# A search for a Swiss round that takes longer gives way to one with fewer conditions.
_MOST_TRIES = 5000


def round_robin_rounds(players: int) -> int:
    return players - 1 + players % 2


def round_robin(players: Sequence[int], round: int) -> list[Pairing]:
    """The circle method. Everyone opens half their games, or as near as an odd number allows."""
    circle = round_robin_rounds(len(players))
    pivot = (round - 1) * (circle + 1) // 2 % circle
    pairings = [
        Pairing(round, players[(pivot + step) % circle], players[(pivot - step) % circle])
        for step in range(1, (circle + 1) // 2)
    ]
    if len(players) % 2:
        # Everyone sits out once, so it is worth nothing.
        return [*pairings, Pairing(round, players[pivot], None, (0, 0))]
    pair = (players[pivot], players[-1])
    return [Pairing(round, *(pair if round % 2 else pair[::-1])), *pairings]


def swiss(tournament: Tournament) -> list[Pairing]:
    """The next round: equal scores meet, top half against bottom half, and nobody meets twice."""
    round, history = tournament.round + 1, {p: tournament.pairings_of(p) for p in tournament.active}
    score = {p: sum(pairing.points_of(p) for pairing in past) for p, past in history.items()}
    met = {p: [pairing.rival_of(p) for pairing in past] for p, past in history.items()}
    openings = {
        p: [1 if pairing.first == p else -1 for pairing in past if pairing.second is not None]
        for p, past in history.items()
    }
    lead = {p: sum(openings[p]) for p in history}
    ranked = sorted(history, key=lambda p: -score[p])

    def rivals_in_order(player: int, others: list[int]) -> list[int]:
        half = max(0, sum(score[other] == score[player] for other in others) - 1) // 2
        return sorted(
            others,
            key=lambda other: (
                -score[other],
                lead[other] * lead[player] > 0,
                abs(others.index(other) - half),
            ),
        )

    def in_order(one: int, other: int) -> tuple[int, int]:
        due = {p: (lead[p], openings[p][-1:]) for p in (one, other)}
        if due[one] == due[other]:
            return (one, other) if (ranked.index(one) + round) % 2 else (other, one)
        return (one, other) if due[one] < due[other] else (other, one)

    def is_new(one: int, other: int) -> bool:
        return other not in met[one]

    def is_new_and_fair(one: int, other: int) -> bool:
        return is_new(one, other) and abs(lead[one] + lead[other]) < 4

    # The bye goes to the lowest player who has had the fewest.
    byes: list[int | None] = [None]
    if len(ranked) % 2:
        fewest = min(met[p].count(None) for p in ranked)
        byes = [p for p in reversed(ranked) if met[p].count(None) == fewest]
    for may_meet in (is_new_and_fair, is_new, lambda one, other: True):
        for bye in byes[:8]:
            pairs = _matching([p for p in ranked if p != bye], may_meet, rivals_in_order)
            if pairs is not None:
                pairings = [Pairing(round, *in_order(*pair)) for pair in pairs]
                return pairings if bye is None else [*pairings, Pairing(round, bye, None, (1, 0))]
    raise AssertionError("with no conditions, anyone can be paired")


def _matching(
    players: list[int],
    may_meet: Callable[[int, int], bool],
    in_order: Callable[[int, list[int]], list[int]],
) -> list[tuple[int, int]] | None:
    tries = 0

    def pair_off(left: list[int]) -> list[tuple[int, int]] | None:
        nonlocal tries
        if not left:
            return []
        tries += 1
        player, *others = left
        for rival in in_order(player, others) if tries < _MOST_TRIES else ():
            if may_meet(player, rival):
                rest = pair_off([other for other in others if other != rival])
                if rest is not None:
                    return [(player, rival), *rest]
        return None

    return pair_off(players)
