from itertools import permutations

import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

from hex_tui.terminal.capabilities import Capabilities, Depth, colour_depth
from hex_tui.terminal.decoding import InputDecoder
from hex_tui.terminal.painter import Painter

STYLES = [None, Style(color="#ff5f5f", bold=True), Style(bgcolor="#123456"), Style(reverse=True)]
STYLES += [Style(color=a, bgcolor=b) for a, b in permutations(("#111111", "#0087ff", "#654321"), 2)]
segments = st.builds(
    lambda text, style: Segment(set_cell_size(text, 4), style),
    st.text("ab ▃▅|漢", max_size=4),
    st.sampled_from(STYLES),
)


def shown(frames):
    painter, screen = Painter(Capabilities()), pyte.Screen(20, 1)
    for frame in frames:
        painter.draw(0, 0, frame)
        pyte.Stream(screen).feed(painter.flush())
    cells = (screen.buffer[0][x] for x in range(12))
    looks = ((c.data, c.bold, *((c.bg, c.fg) if c.reverse else (c.fg, c.bg))) for c in cells)
    return [(data, bold, data != " " and ink, paper) for data, bold, ink, paper in looks]


@given(st.lists(st.lists(segments, min_size=3, max_size=3), min_size=2, max_size=4))
def test_updates_leave_the_same_screen_as_a_full_repaint(frames):
    assert shown(frames) == shown(frames[-1:])


def test_an_unchanged_line_costs_nothing():
    painter, line = Painter(Capabilities()), [Segment("same", STYLES[1])]
    outputs = []
    for _ in range(2):
        painter.draw(0, 0, line)
        outputs.append(painter.flush())
    assert "same" in outputs[0] and outputs[1] == ""


def test_one_style_is_written_for_each_terminals_depth():
    outputs = {}
    for depth in Depth:
        painter = Painter(Capabilities(depth, True))
        painter.draw(0, 0, [Segment("é漢×", Style(color="#dc282e"))])
        outputs[depth] = painter.flush().removeprefix("\x1b[1;1H")
    assert outputs[Depth.NONE] == "\x1b[0me??x"
    assert outputs[Depth.SIXTEEN] in ("\x1b[0;31me??x", "\x1b[0;91me??x")
    assert outputs[Depth.INDEXED] == "\x1b[0;38;5;160me??x"
    assert outputs[Depth.TRUE] == "\x1b[0;38;2;220;40;46me??x"


@pytest.mark.parametrize(
    ("environment", "depth"),
    [
        ({"TERM": "xterm"}, Depth.SIXTEEN),
        ({"TERM": "tmux-256color"}, Depth.INDEXED),
        ({"TERM": "xterm", "COLORTERM": "truecolor"}, Depth.TRUE),
        ({"TERM": "xterm-kitty", "NO_COLOR": "1"}, Depth.NONE),
        ({"TERM": "vt100"}, Depth.NONE),
        ({"TERM": "vte-256color"}, Depth.INDEXED),
        ({"TERM": "vte-direct"}, Depth.TRUE),
    ],
)
def test_colour_depth(environment, depth):
    assert colour_depth(environment) is depth


@pytest.mark.parametrize(
    ("chunks", "keys"),
    [
        ([b"\x1bu"], ["escape", "u"]),
        ([b"\x1b", b"[A"], ["up"]),
        ([b"\x1b\x1b[A"], ["escape", "up"]),
        ([b"a\xff\xc3b"], ["a", "b"]),
        # The kitty protocol on a Russian layout, with and without the base key.
        ([b"\x1b[1089::99;5u", b"\x1b[1089;5u"], ["ctrl+c", "ctrl+c"]),
        ([b"\x1b[1075::117u", b"\x1b[1079::112;5u"], ["u", "ctrl+p"]),
        ([b"\x1b[1;1;99999999999u", b"a"], ["a"]),
    ],
)
def test_input_is_neither_lost_nor_merged(chunks, keys):
    decoder = InputDecoder()
    assert [event.key for chunk in chunks for event in decoder.feed(chunk)] == keys


def test_pasted_text_is_never_taken_for_keys():
    decoder, chunks = InputDecoder(), [b"a\x1b[200~red \x1b[31md\x1bq\x1b[20", b"1~b"]
    before, paste, after = (event for chunk in chunks for event in decoder.feed(chunk))
    assert (before.key, paste.text, after.key) == ("a", "red \x1b[31md\x1bq", "b")


def test_a_letter_of_another_layout_is_still_typed_as_itself():
    (key,) = InputDecoder().feed(b"\x1b[1075::117u")
    assert key.character == "г"
