import asyncio
import threading

from hex_tui.server import syncing
from tests.club.harness import game, member, play
from tests.server.harness import serving, two_players, until, visit


async def test_a_move_is_synced_before_it_is_shown_in_a_group_and_holds_up_no_other_table(home):
    async with serving(home) as host:
        database, threads, disk = host.club.store.database, [], threading.Event()
        ann, bob = await two_players(host.port)
        eve = await visit(host.port, "eve", "join elsewhere")
        await eve.see("Waiting for a player")
        others = game(host.club, member(host.club, "x"), member(host.club, "y"), name="u")
        await until(lambda: host._shared.syncer.synced == database.commits)
        database.sync = lambda: (threads.append(threading.current_thread()), disk.wait(60))
        try:
            ann.type("/b1\r")
            await until(lambda: threads and len(host._shared.syncer.waiting) == 2)
            play(others, "b1 a1 b2 a2")
            eve.type("?")
            await eve.see("Help: Hex")
            assert "last b1" not in ann.text + bob.text
        finally:
            disk.set()
        await bob.see("last b1")
        await until(lambda: host._shared.syncer.synced == database.commits)
        assert len(threads) <= 3 and threading.main_thread() not in threads


async def test_the_writer_itself_folds_the_log_into_the_file(home, monkeypatch):
    monkeypatch.setattr(syncing, "MOST_COMMITS", 1)
    async with serving(home) as host:
        statements = []
        host.club.store.database.connection.set_trace_callback(statements.append)
        member(host.club, "a name to look for")
        await until(lambda: "PRAGMA wal_checkpoint(PASSIVE)" in statements)
        await asyncio.to_thread(host.club.store.uptime)
        assert (home / "club.sqlite3").stat().st_size > 50_000
