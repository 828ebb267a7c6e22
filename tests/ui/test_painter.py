import pyte
import pytest
from hex_tui.ui.look import Depth, colour_depth
from hex_tui.ui.painter import Painter
from hex_tui.ui.textual_internals import InputDecoder
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

STYLES = [None, Style(color="#ff5f5f", bold=True), Style(bgcolor="#123456"), Style(reverse=True)]
segments = st.builds(
    lambda text, style: Segment(set_cell_size(text, 4), style),
    st.text("ab |漢", max_size=4),
    st.sampled_from(STYLES),
)


def shown(frames):
    painter, screen = Painter(Depth.TRUE, False), pyte.Screen(20, 1)
    for frame in frames:
        painter.draw(0, 0, frame)
        pyte.Stream(screen).feed(painter.flush())
    cells = (screen.buffer[0][x] for x in range(12))
    return [(c.data, c.bg, c.reverse, c.bold, c.data != " " and c.fg) for c in cells]


@given(st.lists(st.lists(segments, min_size=3, max_size=3), min_size=2, max_size=4))
def test_updates_leave_the_same_screen_as_a_full_repaint(frames):
    assert shown(frames) == shown(frames[-1:])


def test_an_unchanged_line_costs_nothing():
    painter, line = Painter(Depth.TRUE, False), [Segment("same", STYLES[1])]
    outputs = []
    for _ in range(2):
        painter.draw(0, 0, line)
        outputs.append(painter.flush())
    assert "same" in outputs[0] and outputs[1] == ""


def test_one_style_is_written_for_each_terminals_depth():
    outputs = {}
    for depth in Depth:
        painter = Painter(depth, True)
        painter.draw(0, 0, [Segment("é漢×", Style(color="#dc282e"))])
        outputs[depth] = painter.flush().removeprefix("\x1b[1;1H").removesuffix("\x1b[m")
    assert outputs[Depth.NONE] == "e??x"
    assert outputs[Depth.SIXTEEN] in ("\x1b[31me??x", "\x1b[91me??x")
    assert outputs[Depth.INDEXED] == "\x1b[38;5;160me??x"
    assert outputs[Depth.TRUE] == "\x1b[38;2;220;40;46me??x"


@pytest.mark.parametrize(
    ("environment", "depth"),
    [
        ({"TERM": "xterm"}, Depth.SIXTEEN),
        ({"TERM": "tmux-256color"}, Depth.INDEXED),
        ({"TERM": "xterm", "COLORTERM": "truecolor"}, Depth.TRUE),
        ({"TERM": "xterm-kitty", "NO_COLOR": "1"}, Depth.NONE),
        ({"TERM": "vt100"}, Depth.NONE),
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
        ([b"\x1b[1;1;99999999999u", b"a"], ["a"]),
    ],
)
def test_input_is_neither_lost_nor_merged(chunks, keys):
    decoder = InputDecoder()
    assert [event.key for chunk in chunks for event in decoder.feed(chunk)] == keys
