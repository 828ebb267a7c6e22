"""Photograph the real game: python -m tests.picture OUT.png 80x24 KEYS [NAME=VALUE] [FLAGS]

In KEYS a comma is Enter. Needs Pillow and the DejaVu fonts.
"""

import sys
import tempfile

from PIL import Image, ImageDraw, ImageFont

from tests.terminal import HEX_TUI, Terminal

WIDTH, HEIGHT = 10, 20
ANSI = {
    "black": "000000", "red": "cd3131", "green": "0dbc79", "brown": "e5e510", "blue": "2472c8",
    "magenta": "bc3fbc", "cyan": "11a8cd", "white": "e5e5e5", "brightblack": "666666",
    "brightred": "f14c4c", "brightgreen": "23d18b", "brightbrown": "f5f543",
    "brightyellow": "f5f543", "brightblue": "3b8eea", "brightmagenta": "d670d6",
    "brightcyan": "29b8db", "brightwhite": "ffffff",
}  # fmt: skip


# Terminals draw these themselves, to the edges of the cell: (left, top, right, bottom) in eighths.
BLOCKS = {block: [(0, 8 - rise, 8, 8)] for rise, block in enumerate("▁▂▃▄▅▆▇█", 1)}
BLOCKS |= {block: [(0, 0, run, 8)] for run, block in enumerate("▏▎▍▌▋▊▉", 1)}
BLOCKS |= {
    "▀": [(0, 0, 8, 4)], "▔": [(0, 0, 8, 1)], "▐": [(4, 0, 8, 8)], "▕": [(7, 0, 8, 8)],
    "▟": [(4, 0, 8, 8), (0, 4, 4, 8)], "▜": [(4, 0, 8, 8), (0, 0, 4, 4)],
    "▙": [(0, 0, 4, 8), (4, 4, 8, 8)], "▗": [(4, 4, 8, 8)], "▖": [(0, 4, 4, 8)],
}  # fmt: skip


def photograph(screen):
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 16.6) for weight in ("", "-Bold")]
    # As in a terminal, the Braille patterns come from a font that has them.
    braille = ImageFont.truetype("DejaVuSans.ttf", 16.6)
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    pen = ImageDraw.Draw(image)
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell, left, top = screen.buffer[y][x], x * WIDTH, y * HEIGHT
            ink = "#" + ("cccccc" if cell.fg == "default" else ANSI.get(cell.fg, cell.fg))
            paper = "#" + ("101010" if cell.bg == "default" else ANSI.get(cell.bg, cell.bg))
            if cell.reverse:
                ink, paper = paper, ink
            pen.rectangle((left, top, left + WIDTH - 1, top + HEIGHT - 1), paper)
            for box in BLOCKS.get(cell.data, ()):
                x0, y0, x1, y1 = (round(n * size / 8) for n, size in zip(box, (WIDTH, HEIGHT) * 2))
                pen.rectangle((left + x0, top + y0, left + x1 - 1, top + y1 - 1), ink)
            if "\u2800" <= cell.data <= "\u28ff":
                pen.text((left - 1, top), cell.data, ink, braille)
            elif cell.data not in BLOCKS:
                pen.text((left, top), cell.data, ink, fonts[cell.bold])
            if cell.underscore:
                pen.line((left, top + HEIGHT - 2, left + WIDTH - 1, top + HEIGHT - 2), ink)
    return image


def main(target, size, keys, *rest):
    variables = dict(word.split("=") for word in rest if word.partition("=")[0].isupper())
    flags = [word for word in rest if not word.partition("=")[0].isupper()]
    dimensions = tuple(map(int, size.split("x")))
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal([*HEX_TUI, *flags], home, dimensions, **variables) as terminal,
    ):
        terminal.wait_until(lambda: terminal.text.strip())
        terminal.send(keys.replace(",", "\r"))
        terminal.settle(1.0)
        photograph(terminal.screen).save(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
