import io
import json
import logging
import sys

import asyncssh
import pytest

from hex_tui.cli import main
from hex_tui.records.reading import read_game
from tests.club.harness import finish, game, member, play
from tests.server.harness import connect, new_key, run, serving, until, visit


def objects(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


async def test_results_ratings_games_and_turns(home, caplog, monkeypatch, capsys):
    caplog.set_level(logging.INFO, "hex_tui")
    key = new_key()
    async with serving(home) as host:
        club, port = host.club, host.port
        ann, anil = member(club, "ann", key=key.get_fingerprint()), member(club, "अनिल K")
        play(game(club, ann, anil, rated=True, swap=True), "b1 swap a1 b2 a2 b3")
        finish(club, club.logins.log_in("eve", None, "::1"), ann, "u", rated=False)
        game(club, ann, anil, name="slow", clock="3d")
        newest, oldest = objects(await run(port, "x", "results --json"))
        wanted = {"red": "अनिल K", "blue": "ann", "winner": "अनिल K", "reason": "connected"}
        assert oldest.items() >= (wanted | {"id": 1, "rated": True}).items()
        assert newest["guests"] == ["eve"] and newest["rated"] is False
        assert objects(await run(port, "x", "results --json अनिल k")) == [oldest]
        assert "eve (guest) beat ann" in (await run(port, "x", "results")).stdout
        first, second = objects(await run(port, "x", "ratings --json"))
        assert first["name"] == "अनिल K" and first["rating"] > second["rating"] and first["games"]
        games = (await run(port, "ann", "games", key)).stdout
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(games.encode())))
        assert main(["games", "add", "-"]) == 0 and "2 games" in capsys.readouterr().out
        record = read_game((await run(port, "x", "games 'अनिल K'")).stdout)
        state = record.root.end().state
        assert record.names[state.seat_of(state.winner)] == "अनिल K"
        (turn,) = (await run(port, "ann", "turns", key)).stdout.splitlines()
        assert turn == "slow  ann v अनिल K, 3×3 no swap 3d, move 1, 3 days left"
        for command in ("turns", "games", "results nobody", "results --xml", "join t --size 99",
                        "join t --help", "tournament none", "keys", "x" * 5000):  # fmt: skip
            done = await run(port, "x", command)
            assert (done.exit_status, done.stdout) == (1, "") and done.stderr.startswith("hex-tui")
        await until(lambda: not host.connections)
    for words in ("ann@127.0.0.1: connected", "ann@127.0.0.1: left", "अनिल K beat ann (rated)"):
        assert words in caplog.text


async def test_a_long_listing_is_whole_and_in_order(home):
    async with serving(home) as host:
        ann, bob = member(host.club, "ann"), member(host.club, "bob")
        finish(host.club, ann, bob)
        record = host.club.tables.find("t").match.record
        for _ in range(349):
            host.club.results.add(host.club.results.get(1), record)
        listed = objects(await run(host.port, "x", "results bob --json"))
        assert [each["id"] for each in listed] == list(range(350, 0, -1))


async def test_a_member_adds_a_key_which_is_found_among_a_clients_others(home):
    first, second = new_key(), new_key()
    async with serving(home) as host:
        line = second.export_public_key().decode()
        assert "Added" in (await run(host.port, "ann", "keys add", first, input=line)).stdout
        async with connect(host.port, "ANN", first, client_keys=[new_key(), second]) as connection:
            assert (await connection.run("keys")).stdout.endswith("(this one)\n")
            assert (await connection.run(f"keys remove {second.get_fingerprint()}")).exit_status
            await connection.run(f"keys remove {first.get_fingerprint()}", check=True)
        with pytest.raises(asyncssh.PermissionDenied):
            await connect(host.port, "ann", first)


async def test_join_takes_flags_and_is_unrated_unless_asked(home):
    async with serving(home) as host:
        for name, flags, rules, rated in (
            ("a", "", "3×3", False),
            ("b", "--size 9 --clock 3d --rated --no-swap", "9×9 no swap 3d", True),
            ("c", "--size=7 --handicap 2 --clock 5+3", "7×7 handicap 2 5+3", False),
        ):
            await (await visit(host.port, name, f"join {name} {flags}", new_key())).see("Waiting")
            table = host.club.tables.find(name)
            assert (table.rules, table.terms.rated) == (rules, rated)
        guest = await visit(host.port, "eve", "join d --rated")
        assert "only members" in await guest.last_words() and len(host.club.online) == 3
