import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hex_tui.cli import main
from hex_tui.records.reading import read_game, read_games
from tests.helpers import FAKE_ENGINE, run, saved_games


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size 27", "2 to 26"),
        ("--size big", "whole number"),
        ("--sizes 3", "--sizes"),
        ("--first 3", "no player 3"),
        ("--names Ann", "2 names"),
        ("--variant chess", "chess"),
        ("--variant three --size 14", "2 to 13"),
        ("--variant three --names a b", "3 names"),
        ("--seed 1", "seed"),
        ("--clock soon", "MINUTES+SECONDS"),
        ("--level 3", "--vs computer"),
        ("--vs computer --level 9", "1 to 8"),
        ("--vs engine", "--engine"),
        ("--vs engine --engine no-such-engine", "cannot find"),
        ("convert a1 --to pdf", "pdf"),
        ("solve a1 --seconds 0", "positive"),
        ("match 1 9", "1 to 8"),
        ("serve --port 70000", "65535"),
        ("serve --public --password x", "--public"),
        ("serve --authorized-keys missing", "missing"),
    ],
)
def test_a_bad_flag_gets_one_line_and_status_2(flags, cause, capsys):
    assert main(flags.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_no_terminal_gets_a_message():
    status, _, errors = run()
    assert status == 1 and "--plain" in errors


def test_a_game_in_line_mode(home):
    script = (
        b"b1\nswap\nb1\nnonsense\n\xff\nundo\nredo\na1\nb2\nstones\nneighbours a1\na2\nB3\nboard"
    )
    status, output, _ = run("--plain", "--size", 3, "--names", "Ann", "Bo", text=script)
    for words in (
        "Red (Ann) plays b1.",
        "Bo is now Red",
        "b1 is already occupied.",
        "'nonsense' is not a cell or a command",
        "Red: b1, b2.",
        "It touches b1 Red; a2 empty",
        "Red wins: Bo",
        "2 B R . 2",
    ):
        assert words in output
    assert status == 0 and "\x1b" not in output and len(saved_games(home)) == 1


def test_line_mode_waits_for_the_computers_of_a_variant():
    _, output, _ = run(
        "--plain", "--variant", "three", "--vs", "computer", "--level", 1, text="e5\nmoves"
    )
    assert "Green (Computer L1) plays" in output and output.count(",") == 3


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--plain"], ["textual", "numpy"]), (["convert", "a1"], ["textual", "numpy", "asyncio"])],
)
def test_light_commands_stay_light(arguments, unwanted):
    script = f"import sys, hex_tui.cli; hex_tui.cli.main({arguments}); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], input="a1", capture_output=True, text=True
    )
    assert "hex_tui.engine" in done.stdout.split() and not set(unwanted) & set(done.stdout.split())


def test_convert_reports_a_bad_game_and_reads_the_rest(tmp_path, capsys):
    (tmp_path / "all.sgf").write_text("(;GM[11];B[a1])\n(;GM[11];B[z1])\n(;GM[11];B[b1])")
    assert main(["convert", "all.sgf", "--to", "json"]) == 1
    output, errors = capsys.readouterr()
    assert [json.loads(line)["red"] for line in output.splitlines()] == [["a1"], ["b1"]]
    assert errors.startswith("hex-tui: all.sgf: line 2, column 9: z1")


def test_convert_says_what_a_format_leaves_out(capsys):
    assert main(["convert", "(;GM[11];B[a1]C[hi])", "--to", "hexworld"]) == 0
    assert "cannot hold comments" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["missing.sgf", "a1.sgf", "."])
def test_a_missing_file_is_not_taken_for_moves(name, capsys):
    assert main(["convert", name]) == 1
    assert capsys.readouterr().err.startswith(f"hex-tui: {name}: ")


def test_solve_marks_the_winning_moves_and_never_guesses(capsys):
    main(["solve", "3x3"])
    assert capsys.readouterr().out.count("*") == 6
    main(["solve", "3x3 b2 resign", "--json"])
    assert json.loads(capsys.readouterr().out) == {
        "to_move": "blue",
        "winner": "red",
        "winning_moves": [],
    }
    main(["solve", "19x19", "--json", "--seconds", "0.01"])
    found = json.loads(capsys.readouterr().out)
    assert (found["winner"], found["winning_moves"]) == (None, None)


def test_analyse_writes_comments_and_a_better_variation(capsys):
    assert (
        main(["analyse", "(;GM[11]SZ[3]HXSWAP[off];B[a1];W[b2])", "--to", "sgf", "--seconds", "60"])
        == 0
    )
    record = read_game(capsys.readouterr().out)
    assert "Red wins (proved)" in record.root.comment and len(record.root.children) == 2
    assert "a1, which loses" in record.root.children[0].comment


def test_a_match_plays_each_opening_with_both_colours(tmp_path, capsys):
    assert main(["match", "5", "random", "--size", "5", "--games", "4", "--sgf", "out.sgf"]) == 0
    report = capsys.readouterr().out
    assert "of 4 against random" in report and "repeated" not in report
    games = list(read_games((tmp_path / "out.sgf").read_bytes()))
    openings = [(game.root.children[0].action, game.root.state.seating[0]) for game in games]
    assert len(set(openings)) == 4 and len({cell for cell, _ in openings}) == 2


@pytest.mark.parametrize(
    "reply, name", [("Wo\x1blve", "Wolve"), ("refuse", Path(sys.executable).name)]
)
def test_a_match_calls_an_engine_by_its_own_name_or_else_its_program(reply, name, tmp_path, capsys):
    engine = shlex.join([*FAKE_ENGINE, reply, "resign", "resign"])
    assert main(["match", "random", engine, "--size", "3", "--games", "2", "--sgf", "out.sgf"]) == 0
    assert f"random won 2 of 2 against {name}:" in capsys.readouterr().out
    assert all(name in game.names for game in read_games((tmp_path / "out.sgf").read_bytes()))


def test_a_match_tells_namesakes_apart(capsys):
    assert main(["match", "path", "path", "--size", "3", "--games", "2"]) == 0
    assert re.match(r"path \(A\) won \d of 2 against path \(B\)", capsys.readouterr().out)


def test_an_engine_that_exits_at_once_plays_no_match(capsys):
    engine = shlex.join([sys.executable, "-c", "raise SystemExit('no weights')"])
    assert main(["match", "random", engine, "--size", "3"]) != 0
    printed = capsys.readouterr()
    assert "the engine exited, saying 'no weights'" in printed.err and not printed.out


def test_a_match_says_when_games_repeat(capsys):
    # After b1 on 2x2, any reply loses at once: there are at most three games a seat.
    assert main(["match", "8", "8", "--size", "2", "--games", "8", "--openings", "b1"]) == 0
    assert "of the games repeated an earlier one" in capsys.readouterr().out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "hex_tui", "convert", "a1 b2", "--to", "sgf"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "hex-tui: cannot write the output: no space left on device\n"
