"""Stores a table. Its position, its result and the ratings go in together or not at all."""

import time
from dataclasses import replace

from hex_tui.club import ratings
from hex_tui.club.chat import room_of
from hex_tui.club.members import Member
from hex_tui.club.results import result_of
from hex_tui.club.services import Services
from hex_tui.club.tables.snapshot import Snapshot
from hex_tui.play.view import Change, View

EARLIER_GAMES = 20


def save_table(club: Services, table: Snapshot, view: View, is_new_turn: bool) -> Snapshot:
    store = club.store
    rated: list[Member] = []
    with store.transaction():
        if is_new_turn and (game := table.game) is not None:
            if view.change is Change.STARTED:
                table = table._replace(earlier=(*table.earlier, game)[-EARLIER_GAMES:])
            else:
                store.games.take_back(game)
            table = table._replace(game=None)
        if is_new_turn and view.state.outcome:
            game, rated = _add_result(club, table)
            table = table._replace(game=game)
        if view.is_over:
            store.chat.reveal(room_of(table.name))
        store.tables.save(table)
        store.save_uptime(club.clock.now())
    club.members.reload(rated)
    return table


def _add_result(club: Services, table: Snapshot) -> tuple[int, list[Member]]:
    """The game's id, and its players with their new ratings."""
    ids = {seat: owner.member for seat, owner in table.owners.items() if owner.member is not None}
    result, rated = result_of(table.record, ids, table.terms.rated, time.time()), []
    if result.rated:
        state, players = table.record.current.state, []
        members = [club.members.get(ids[seat]) for seat in state.seating]
        after = ratings.after_game(state, [member.rating for member in members])
        for player, member, rating in zip(result.players, members, after):
            change = rating.value - member.rating.value
            players.append(player._replace(rating=rating.value, change=change))
            rated.append(replace(member, rating=rating, games=member.games + 1))
            club.store.members.save(rated[-1])
        result = result._replace(players=tuple(players))
    return club.results.add(result, table.record), rated
