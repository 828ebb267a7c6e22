"""Every way in which a game is written gives back its main line, result, names and comments."""

import asyncio
import contextlib
import io
import shutil
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from hex_tui.cli import main
from hex_tui.club.game_records import sgf_of
from hex_tui.engine import Concede, new_game
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import sgf_bytes
from hex_tui.records.swap_forms import with_swap_form
from hex_tui.records.tree import Record
from hex_tui.storage.files import data_folder
from tests.helpers import saved_games
from tests.ui.harness import ESCAPE, opening

WORDS = ["a2", "c1 is slow", "می\u200cخواهم", "👩\u200d👧", "\t", " ", "\n", "]", "\\", ":", "漢"]
comments = st.lists(st.sampled_from(WORDS), max_size=3).map("".join)
names = st.sampled_from(["", "Ann", "O'Brien]", "علی\u200cرضا", "山田"])


@st.composite
def games(draw):
    record = Record.starting_at(new_game(draw(st.sampled_from([3, 4, (3, 4)]))))
    record.names = (draw(names), draw(names))
    for _ in range(draw(st.integers(1, 9))):
        state = record.current.state
        if state.outcome:
            break
        moves = state.legal_moves()
        moves += (moves[-1],) * 9 * state.can_swap
        record.append(draw(st.sampled_from([*moves, Concede(state.to_move)][: 99 * bool(moves)])))
        record.current.comment = draw(st.just("") | comments)
    return record


def printed(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(list(arguments)) == 0
    return output.getvalue()


async def saved_from_the_study(path):
    async with opening(path) as player:
        await player.type("s")
        await player.see("Saved a copy")
        await player.type(ESCAPE + "S")
        await player.see(f"Saved to {path.name}")
        await player.type("\x1bOQ")
        await player.see("Folder above")
        await player.type("named\r")
        await player.see("Saved as named.sgf")
    [copy] = Path().glob("hex-*.sgf")
    return {"s": copy, "S": path, "Save as": Path("named.sgf")}


def written_every_way(record):
    shutil.rmtree(data_folder(), ignore_errors=True)
    for old in Path().glob("*.sgf"):
        old.unlink()
    (path := Path("game.sgf")).write_bytes(sgf_bytes(record))
    printed("games", "add", path.name)
    written = {
        "games add": saved_games(data_folder())[0].read_bytes(),
        "convert": printed("convert", path.name),
        "analyse": printed(
            "analyse", path.name, "--to", "sgf", "--threads", "1", "--seconds", "0.2"
        ),
        "club": sgf_of(record, "Cup", 1),
    }
    files = asyncio.run(saved_from_the_study(path))
    return written | {way: file.read_bytes() for way, file in files.items()}


def substance(record):
    """Either form of the swap is the same game, unless words go with it."""
    end = record.root.end()
    has_words = any(node.comment for node in end.path())
    line = (record if has_words else with_swap_form(record, pieces=False)).root.end().played_line()
    moves = [(node.colour, node.action) for node in line if node.action]
    return moves, end.state.outcome and end.state.seat_of(end.state.winner), record.names


def words_of(record):
    return [node.comment for node in record.root.end().path() if node.comment]


def annotated(moves, comment):
    record = read_game(moves)
    record.current.comment = comment
    return record


@settings(max_examples=8)
@given(games())
@example(annotated("5x5 c3 c2 a1 b4 e5 b3 a5 d2", ""))
@example(annotated("7x7 c2 swap-sides b5 e2 a6", "a6 is too slow"))
def test_a_game_reads_back_the_same_however_it_was_written(record):
    for way, text in written_every_way(record).items():
        again = read_game(text)
        if way == "analyse":
            # It adds lines of its own below each comment.
            for node, before in zip(again.root.end().path(), record.root.end().path(), strict=True):
                assert node.comment.startswith(before.comment)
                node.comment = before.comment
        assert (substance(again), words_of(again)) == (substance(record), words_of(record)), way
