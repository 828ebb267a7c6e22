"""Make the pictures in docs/images from the real game: python -m tests.doc_pictures"""

import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.picture import photograph
from tests.terminal import HEX_TUI, Terminal

IMAGES = Path(__file__).parent.parent / "docs" / "images"
GAME = "c2 f6 e7 e6 c7 d5 b6 c4 h5 h6 j5 i7 g7 g6"
STUDY = (
    "(;GM[11]SZ[11];B[c2];W[f6];B[e7];W[e6];B[c7]"
    ";W[d5]C[Blue holds the centre. Can Red afford to play away?]"
    "(;B[a1];W[b6];B[h5];W[h6];B[j5];W[i7])(;B[b6];W[c4]))"
)


@contextmanager
def hex_tui(size, *flags):
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal([*HEX_TUI, *flags], home, size, COLORTERM="truecolor") as terminal,
    ):
        terminal.wait_for("Help")
        yield terminal


def after(terminal, keys, seconds=0.6):
    terminal.send(keys)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        terminal.read(0.02)
    terminal.settle(0.02)
    return photograph(terminal.screen)


def game(name, size):
    first, *others = (f"/{cell}\r" for cell in GAME.split())
    with hex_tui(size, "--clock", "10+5") as terminal:
        terminal.send(first + "n" + "".join(others))
        terminal.wait_for("Move 15")
        after(terminal, "kk").save(IMAGES / name)


def study():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "study.sgf")).write_text(STUDY)
        with hex_tui((120, 40), "study", str(path)) as terminal:
            after(terminal, "<" + "." * 6, 15).save(IMAGES / "study.png")


def animation():
    """From the menu to a win over level 2, following the hints, and on to the report."""
    with hex_tui((80, 24), "--no-swap") as terminal:
        frames = [(after(terminal, keys), 700) for keys in ("", "\x1b", "h", "\r")]
        # A fair opening, so that the report has something to show.
        frames.append((after(terminal, "/c2\r"), 400))
        terminal.wait_for("Move 3")
        while "wins" not in terminal.text.replace("wins (", ""):
            terminal.send("i")
            terminal.wait_for("Hint:")
            after(terminal, "", 0.2)
            frames.append((after(terminal, "\r", 0.1), 250))
            terminal.wait_until(lambda: "Red to move" in terminal.text or "★" in terminal.text)
            frames.append((after(terminal, "", 0.1), 400))
        frames += [(after(terminal, "", 0.03), 90) for _ in range(6)]
        frames.append((after(terminal, "", 1), 1500))
        terminal.send("a")
        terminal.wait_for("accurate")
        frames.append((after(terminal, ""), 3000))
    (first, *rest), durations = zip(*frames)
    first.save(IMAGES / "play.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    game("game.png", (120, 40))
    game("small.png", (80, 24))
    study()
    animation()
