import pytest
from hex_tui.ui.look import Depth, Look
from hex_tui.ui.widgets.status import status_needs
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region

from hex_tui.engine import new_game
from hex_tui.engine.board import hexagon, rhombus
from hex_tui.ui.board.geometry import Geometry, Kind
from hex_tui.ui.board.layout import FILLED, LATTICES, ROWS, WIDE_ROWS, Needs, lay_out

SCALES = (*FILLED, *LATTICES, WIDE_ROWS, ROWS)
boards = st.builds(rhombus, st.integers(2, 13), st.integers(2, 13)) | st.builds(
    hexagon, st.integers(2, 7)
)


@given(boards, st.sampled_from(SCALES), st.booleans())
def test_position_and_cell_agree_both_ways(board, scale, turned):
    geometry = Geometry(board, scale, turned)
    for cell in board.cells:
        x, y = geometry.centre(cell)
        reach = (scale.width - 1) // 2
        assert {geometry.cell_at(x + dx, y) for dx in range(-reach, reach + 1)} == {cell}
    for y in range(-1, geometry.height + 1):
        for x in range(-1, geometry.width + 1):
            if cell := geometry.cell_at(x, y):
                assert y in geometry.lines_of(cell)
                assert abs(x - geometry.centre(cell)[0]) <= scale.width // 2


@pytest.mark.parametrize("scale", [*FILLED, *LATTICES], ids=str)
def test_the_tips_of_a_hexagon_take_clicks(scale):
    geometry = Geometry(rhombus(3, 3), scale, False)
    for cell in geometry.board.cells:
        x = geometry.centre(cell)[0]
        owned = [y for y in geometry.lines_of(cell) if geometry.cell_at(x, y) == cell]
        assert len(owned) >= scale.height + 1


@given(
    boards,
    st.integers(24, 200),
    st.integers(8, 60),
    st.sampled_from(Depth),
    st.booleans(),
    st.sampled_from([Needs(21, 9), Needs(21, 11, True), Needs(27, 20)]),
)
def test_the_panel_never_hides_the_board(board, width, height, depth, turned, needs):
    layout = lay_out(board, Look(depth, turned=turned), needs, width, height)
    board_box, panel, messages = (
        Region(*box) for box in (layout.board, layout.panel, layout.messages)
    )
    assert all(Region(0, 0, width, height).contains_region(r) for r in (board_box, panel, messages))
    assert panel.height >= 2 and not panel.overlaps(messages)
    for y, line in enumerate(layout.geometry.lines[: board_box.height]):
        for x in (x for x in line if x < board_box.width):
            point = (board_box.x + x, board_box.y + y)
            assert not panel.contains(*point) and not messages.contains(*point)


@pytest.mark.parametrize("height", [23, 24])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({}, Kind.LATTICE),
        ({"variant": "weighted"}, Kind.LATTICE),
        ({"variant": "three"}, Kind.FILLED),
        ({"size": 13}, Kind.ROWS),
        ({"size": 19}, Kind.ROWS),
    ],
    ids=str,
)
def test_what_fits_80_columns(options, kind, turned, height):
    state = new_game(**options)
    layout = lay_out(state.board, Look(turned=turned), status_needs(state), 80, height)
    assert layout.geometry.scale.kind is kind
    assert layout.board[2:] == (layout.geometry.width, layout.geometry.height)
