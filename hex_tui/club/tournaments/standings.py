"""The order of a tournament's players, and its crosstable."""

from collections.abc import Mapping
from typing import NamedTuple

from hex_tui.club.tournaments.tournament import Pairing, System, Tournament


class Standing(NamedTuple):
    # Shared by players whom no tie-break separates.
    place: int
    player: int
    points: int
    # The points of everyone they met, and of everyone they beat.
    buchholz: int
    sonneborn_berger: int


def standings(tournament: Tournament) -> list[Standing]:
    """By points, Buchholz (Swiss only), Sonneborn-Berger, then the games between those tied."""
    games = {player: tournament.pairings_of(player) for player in tournament.players}
    points = {player: sum(game.points_of(player) for game in games[player]) for player in games}

    def rivals(player: int) -> list[tuple[int, int]]:
        """Each with what the player scored against them."""
        decided = (game for game in games[player] if game.points)
        met = ((game.rival_of(player), game.points_of(player)) for game in decided)
        return [(rival, scored) for rival, scored in met if rival is not None]

    is_swiss = tournament.system is System.SWISS
    marks = {
        player: (
            points[player],
            sum(points[rival] for rival, _ in rivals(player)) if is_swiss else 0,
            sum(points[rival] * scored for rival, scored in rivals(player)),
        )
        for player in games
    }
    order = {
        player: (*mark, sum(scored for rival, scored in rivals(player) if marks[rival] == mark))
        for player, mark in marks.items()
    }
    return [
        Standing(1 + sum(other > order[player] for other in order.values()), player, *marks[player])
        for player in sorted(order, key=order.__getitem__, reverse=True)
    ]


def _mark(pairing: Pairing, player: int) -> str:
    if pairing.points is None:
        return "*"
    if pairing.game is None:
        return "+" if pairing.points_of(player) else "-"
    return str(pairing.points_of(player))


def legend(tournament: Tournament) -> str:
    if tournament.system is System.SWISS:
        return "W3 beat no. 3, L lost, +/- forfeit, * playing. Buchholz, Sonneborn-Berger"
    return "1 won, 0 lost, +/- forfeit, * playing. SB Sonneborn-Berger"


def crosstable(tournament: Tournament, names: Mapping[int, str]) -> list[list[str]]:
    """The headings, then a row for each of `standings`."""
    table = standings(tournament)
    line_of = {standing.player: line for line, standing in enumerate(table, 1)}
    is_swiss = tournament.system is System.SWISS
    columns = range(1, 1 + (tournament.round if is_swiss else len(table)))
    headings = [f"R{column}" if is_swiss else str(column) for column in columns]
    rows = [["#", "Name", "Pts", *(["Bu"] if is_swiss else []), "SB", *headings]]
    for line, (place, player, points, buchholz, sonneborn_berger) in enumerate(table, 1):
        cells = {} if is_swiss else {line: "×"}
        for pairing in tournament.pairings_of(player):
            rival, mark = pairing.rival_of(player), _mark(pairing, player)
            if is_swiss:
                mark = {"1": "W", "0": "L"}.get(mark, mark)
                cells[pairing.round] = "bye" if rival is None else f"{mark}{line_of[rival]}"
            elif rival is not None:
                cells[line_of[rival]] = mark
        name = f"{names[player]} (out)" if player in tournament.withdrawn else names[player]
        scores = (points, buchholz, sonneborn_berger) if is_swiss else (points, sonneborn_berger)
        number = str(line) if place == line or not tournament.pairings else f"{line}="
        rows.append([number, name, *map(str, scores), *(cells.get(c, "") for c in columns)])
    return rows
