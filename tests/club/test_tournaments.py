import random
import time
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from hex_tui.club.errors import GuestRefused
from hex_tui.club.tournaments import pairing
from hex_tui.club.tournaments.standings import crosstable, standings
from hex_tui.club.tournaments.tournament import Pairing, Stage, System, Tournament
from hex_tui.records.time_control import DAY
from tests.club.harness import (
    cup,
    member,
    open_club,
    options,
    organise,
    organiser,
    play,
    play_all,
    report,
    wait,
)


def blank(system, count):
    return Tournament(1, "Cup", system, options("5+0"), True, players=tuple(range(count)))


def lead(pairings, player):
    games = [each for each in pairings if each.second is not None]
    return sum((each.first == player) - (each.second == player) for each in games)


@pytest.mark.parametrize("count", range(2, 21))
def test_in_a_round_robin_all_meet_once_and_first_moves_are_balanced(count):
    rounds = [pairing.round_robin(range(count), 1 + n) for n in range(count - 1 + count % 2)]
    for games in rounds:
        seated = [p for game in games for p in (game.first, game.second) if p is not None]
        assert sorted(seated) == list(range(count))
    games = [game for each in rounds for game in each]
    assert len({frozenset(game[1:3]) for game in games}) == len(games)
    assert {abs(lead(games, player)) for player in range(count)} == {1 - count % 2}


@pytest.mark.parametrize(("count", "rounds"), [(4, 3), (5, 4), (8, 4), (13, 5), (33, 7), (64, 9)])
@pytest.mark.parametrize("seed", range(5))
def test_a_swiss_has_no_repeat_no_second_bye_and_balanced_first_moves(count, rounds, seed):
    chance, tournament = random.Random(seed), replace(blank(System.SWISS, count), rounds=rounds)
    for _ in range(rounds):
        games = [
            game._replace(points=game.points or chance.choice([(1, 0), (0, 1)]))
            for game in pairing.swiss(tournament)
        ]
        assert len(games) == (count + 1) // 2
        tournament = replace(tournament, pairings=(*tournament.pairings, *games))
    assert max(Counter(frozenset(game[1:3]) for game in tournament.pairings).values()) == 1
    assert max(abs(lead(tournament.pairings, player)) for player in range(count)) <= 2


def test_a_swiss_pairs_top_half_with_bottom_half_and_then_winners_together():
    tournament = blank(System.SWISS, 8)
    first = pairing.swiss(tournament)
    assert sorted(sorted(game[1:3]) for game in first) == [[0, 4], [1, 5], [2, 6], [3, 7]]
    won = [game._replace(points=(1, 0) if game.first < 4 else (0, 1)) for game in first]
    second = pairing.swiss(replace(tournament, pairings=tuple(won)))
    assert all((game.first < 4) == (game.second < 4) for game in second)


def test_tie_breaks():
    wins = [(0, 1), (0, 2), (3, 0), (1, 2), (1, 3), (2, 3)]
    games = tuple(Pairing(1, *pair, (1, 0), 1) for pair in wins)
    tournament = replace(blank(System.ROUND_ROBIN, 4), pairings=games)
    assert crosstable(tournament, dict(enumerate("abcd"))) == [
        ["#", "Name", "Pts", "SB", "1", "2", "3", "4"],
        ["1", "a", "2", "3", "×", "1", "0", "1"],
        ["2", "b", "2", "2", "0", "×", "1", "1"],
        ["3", "d", "1", "2", "1", "0", "×", "0"],
        ["4", "c", "1", "1", "0", "0", "1", "×"],
    ]
    circle = tuple(Pairing(1, n, (n + 1) % 3, (1, 0), 1) for n in range(3))
    tied = standings(replace(blank(System.SWISS, 3), pairings=circle))
    assert {(each.place, each.buchholz) for each in tied} == {(1, 2)}


async def test_only_organisers_run_tournaments_and_only_members_enter(club):
    ann, boss, director = member(club, "ann"), organiser(club), club.director
    organise(club, "new Cup --swiss --clock 5+0", boss)
    director.enter(ann, id := 1)
    for act, words in (
        (lambda: organise(club, "start Cup", ann), "organiser"),
        (lambda: organise(club, "new CUP --clock 5+0", boss), "already"),
        (lambda: organise(club, "new Slow", boss), "needs a clock"),
        (lambda: organise(club, "start Cup", boss), "two players"),
        (lambda: director.enter(club.logins.log_in("eve", None, "::1"), id), "only members"),
        (lambda: director.enter(member(club, "twin", key=ann.key), id), "another name"),
    ):
        with pytest.raises(GuestRefused, match=words):
            act()


@pytest.mark.parametrize("system", System)
async def test_a_live_tournament_survives_a_restart_in_every_round(home, system):
    with open_club(home) as club:
        cup(club, system, "5+0", "abcde", 3 if system is System.SWISS else 0)
    for _ in range(5):
        with open_club(home) as club:
            play_all(club, [member(club, name) for name in "abcde"])
            await wait(club, 0)
            await wait(club, 15)
            tournament, games = club.director.find("cup"), len(club.results.newest(99))
    assert tournament.stage is Stage.FINISHED and games == 2 * tournament.rounds
    byes = tournament.rounds if system is System.SWISS else 0
    assert sum(each.points for each in standings(tournament)) == games + byes


async def test_no_shows_forfeit_unrated_and_are_out_after_two(club):
    guests = cup(club, System.ROUND_ROBIN, "5+0", "abcd")
    for _ in range(3):
        play_all(club, guests[:2])
        for table in club.tables:
            for visit in (club.tables.visit(table, g) for g in guests[:2]):
                if visit.my_turn:
                    play([visit], "b1")
        await wait(club, 301)
        await wait(club, 15)
    tournament = club.director.find("cup")
    assert tournament.stage is Stage.FINISHED and len(tournament.withdrawn) == 2
    assert [each.points for each in standings(tournament)] == [3, 2, 0, 0]
    assert len(club.results.newest(9)) == 1


async def test_by_correspondence_a_round_robin_is_played_all_at_once(club):
    guests = cup(club, System.ROUND_ROBIN, "3d")
    assert [len(club.tables.turns(guest)) for guest in guests] == [1, 1, 1]
    visit = club.tables.visit(club.tables.turns(guests[0])[0], guests[0])
    with pytest.raises(GuestRefused, match="tournament game"):
        visit.abandon()
    await wait(club, 2 * DAY)
    play_all(club, guests)
    await wait(club, 0)
    assert club.director.winners(club.director.find("cup")) == "a and b and c"


async def test_a_timed_start_that_cannot_happen_is_logged_and_waits(home, monkeypatch):
    with open_club(home) as club:
        for name in "xy":
            organise(club, f"new {name} --clock 3d --starts-in 5")
        for name in "ab":
            club.director.enter(member(club, name), 1)
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    with open_club(home) as club:
        await wait(club, 0)
        assert [club.director.find(name).stage for name in "xy"] == [Stage.PLAYING, Stage.SIGN_UP]
        assert "y waits for an organiser" in report(club, "log")
        organise(club, "cancel x")
        assert not club.tables.games_of(member(club, "a"))


def names_in(club, round):
    tournament = club.director.find("cup")
    names = club.director.names(tournament)
    games = (each for each in tournament.pairings if each.round == round)
    return {"".join(names[id] for id in game.players) for game in games}


async def next_round(club, guests):
    play_all(club, guests)
    await wait(club, 0)
    await wait(club, 15)


@pytest.mark.parametrize("system", System)
async def test_a_round_is_held_paired_by_hand_and_released(club, system):
    guests = cup(club, system, "5+0", "abcdef", starts=False)
    for command in ("pair cup f a", "start cup", "hold cup"):
        organise(club, command)
    assert "fa" in names_in(club, 1)
    await next_round(club, guests)
    assert club.director.find("cup").status == "round 2 is held" and not names_in(club, 2)
    for command in ("pair cup b f", "release cup"):
        organise(club, command)
    await wait(club, 15)
    assert "bf" in names_in(club, 2) and len(names_in(club, 2)) == 3


@pytest.mark.parametrize("system", System)
async def test_a_forbidden_pairing_never_comes_and_the_tournament_ends(club, system):
    guests = cup(club, system, "5+0", "abcd", starts=False)
    for command in ("forbid cup a c", "start cup"):
        organise(club, command)
    for _ in range(6):
        await next_round(club, guests)
    assert club.director.find("cup").stage is Stage.FINISHED
    assert not any({"ac", "ca"} & names_in(club, round) for round in range(1, 7))


async def test_a_swiss_round_that_would_give_two_byes_is_not_paired(club):
    guests = cup(club, System.SWISS, "5+0", "abcd")
    for command in ("pair cup a b", "forbid cup c d"):
        organise(club, command)
    await next_round(club, guests)
    assert club.director.find("cup").status == "round 2 is held"
    with pytest.raises(GuestRefused, match="forbidden to meet"):
        organise(club, "release cup")
    assert "ends the pairing of a and b" in organise(club, "pair cup a c")
    organise(club, "release cup")


async def test_a_game_is_played_again_even_after_the_end(club):
    guests = cup(club, System.ROUND_ROBIN, "5+0", "ab")
    await next_round(club, guests)
    organise(club, "replay 1")
    assert club.director.find("cup").stage is Stage.PLAYING and not club.results.newest(1)
    (table,) = club.tables.games_of(guests[0])
    play([club.tables.visit(table, guest) for guest in guests], "a1 a2 b1 b2 c1 c2")
    await wait(club, 0)
    assert club.director.winners(club.director.find("cup")) == "b"


async def test_a_tournament_is_edited_until_it_starts(club):
    cup(club, System.ROUND_ROBIN, "5+0", starts=False)
    organise(club, "edit cup --swiss --clock 10+5x30s --name Shield")
    edited = club.director.find("shield")
    assert edited.system is System.SWISS and str(edited.options.control) == "10+5x30s"
    assert edited.rated and len(edited.players) == 3
    organise(club, "start shield")
    with pytest.raises(GuestRefused, match="closed"):
        organise(club, "edit shield --size 9")


def test_a_bye_ranks_with_a_win_by_forfeit():
    games = (Pairing(1, 0, None, (1, 0)), Pairing(1, 1, 2, (1, 0)))
    table = standings(replace(blank(System.SWISS, 3), pairings=games))
    assert [each.place for each in table] == [1, 1, 3]


def every_outcome(tournament, chance=None):
    """Each way in which a Swiss can be paired to its last round, or one at random."""
    games = pairing.swiss(tournament)
    if tournament.round + 1 == tournament.rounds:
        yield (*tournament.pairings, *games)
        return
    outcomes = list(
        product(*([game.points] if game.points else [(1, 0), (0, 1)] for game in games))
    )
    for outcome in [chance.choice(outcomes)] if chance else outcomes:
        played = (game._replace(points=points) for game, points in zip(games, outcome))
        pairings = (*tournament.pairings, *played)
        yield from every_outcome(replace(tournament, pairings=pairings), chance)


def has_repeat(pairings):
    return len({frozenset(game[1:3]) for game in pairings}) < len(pairings)


@pytest.mark.parametrize(
    ("count", "rounds", "runs"),
    [(3, 3, 4), (4, 3, 16), (5, 4, 64), (5, 5, 256), (6, 4, 512), (6, 5, 4096), (7, 4, 512)],
)
def test_no_outcome_of_a_small_swiss_repeats_a_pairing_or_a_bye(count, rounds, runs):
    outcomes = list(every_outcome(replace(blank(System.SWISS, count), rounds=rounds)))
    assert len(outcomes) == runs and not any(map(has_repeat, outcomes))


@pytest.mark.parametrize("count", range(7, 15))
def test_a_swiss_can_run_until_everyone_has_met(count):
    tournament = replace(blank(System.SWISS, count), rounds=pairing.round_robin_rounds(count))
    for seed in range(3):
        assert not has_repeat(next(every_outcome(tournament, random.Random(seed))))


def test_all_who_share_a_place_show_it_alike():
    circle = tuple(Pairing(1, n, (n + 1) % 3, (1, 0), 1) for n in range(3))
    rows = crosstable(
        replace(blank(System.ROUND_ROBIN, 3), pairings=circle), dict(enumerate("abc"))
    )
    assert [(row[0], row[4]) for row in rows] == [("#", "No."), *(("1=", n) for n in "123")]
