import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size

from hex_tui.engine import new_game
from hex_tui.engine.board import hexagon, rhombus
from hex_tui.terminal.capabilities import Capabilities, Depth
from hex_tui.ui.board.geometry import Kind, Scale, Viewpoint
from hex_tui.ui.board.layout import FILLED, HONEYCOMBS, Needs, geometry_for, plan_for
from hex_tui.ui.common.display import DisplaySettings

ONE_LINE = [Scale(kind, width, 1) for kind in (Kind.SLAB, Kind.ROWS) for width in (2, 4)]
SCALES = (*FILLED, *HONEYCOMBS, *ONE_LINE)
viewpoints = st.builds(Viewpoint, st.booleans(), st.booleans(), st.booleans())
boards = st.builds(rhombus, st.integers(2, 13), st.integers(2, 13)) | st.builds(
    hexagon, st.integers(2, 7)
)


@given(boards, st.sampled_from(SCALES), viewpoints)
def test_position_and_cell_agree_both_ways(board, scale, viewpoint):
    geometry = geometry_for(board, scale, viewpoint)
    for cell in board.cells:
        x, y = geometry.centre(cell)
        reach = (scale.width - 1) // 2
        assert {geometry.cell_at(x + dx, y) for dx in range(-reach, reach + 1)} == {cell}
    for y in range(-1, geometry.height + 1):
        for x in range(-1, geometry.width + 1):
            if cell := geometry.cell_at(x, y):
                assert y in geometry.lines_of(cell)
                assert abs(x - geometry.centre(cell)[0]) <= scale.width // 2


@pytest.mark.parametrize("scale", [*FILLED, *HONEYCOMBS], ids=str)
def test_the_tips_of_a_hexagon_take_clicks(scale):
    geometry = geometry_for(rhombus(3, 3), scale, Viewpoint())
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
    st.sampled_from([Needs(), Needs(height=12, wide_cells=True), Needs(26, 20, 42)]),
)
def test_panels_never_hide_the_board(board, width, height, depth, turned, needs):
    size = Size(width, height)
    plan = plan_for(board, DisplaySettings(turned=turned), Capabilities(depth), needs, size)
    places = [plan.beside(plan.panels.y, 2), plan.corner(plan.footer.y, 3), plan.footer]
    assert places[0].width >= 19
    assert all(size.region.contains_region(place) for place in (plan.board, *places) if place)
    for y, line in enumerate(plan.geometry.lines[: plan.board.height]):
        for x in (x for x in line if x < plan.board.width):
            assert not any(place.contains(plan.board.x + x, plan.board.y + y) for place in places)


@pytest.mark.parametrize("height", [23, 24])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    ("options", "depth", "kind"),
    [
        ({}, Depth.INDEXED, Kind.FILLED),
        ({}, Depth.NONE, Kind.HONEYCOMB),
        ({"variant": "three"}, Depth.TRUE, Kind.FILLED),
        ({"size": 13}, Depth.TRUE, Kind.SLAB),
        ({"size": 19}, Depth.TRUE, Kind.SLAB),
        ({"size": 19}, Depth.NONE, Kind.ROWS),
    ],
    ids=str,
)
def test_what_fits_80_columns(options, depth, kind, turned, height):
    board, settings = new_game(**options).board, DisplaySettings(turned=turned)
    plan = plan_for(board, settings, Capabilities(depth), Needs(), Size(80, height))
    assert plan.geometry.scale.kind is kind
    assert plan.board.size == (plan.geometry.width, plan.geometry.height)
