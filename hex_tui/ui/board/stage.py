"""A container that gives the board all the room it can use, and fits panels around its slant."""

from collections.abc import Sequence

from textual import getters
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from hex_tui.ui.board.layout import SMALLEST, Needs, Plan, plan_for
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.display import DisplayApp

_LEAST_WIDTH, _LEAST_CORNER_WIDTH = 11, 14


def _share_of(panel: Widget) -> float:
    height = panel.styles.height
    return height.value if height is not None and height.is_fraction else 0


def _tallest(panel: Widget) -> int:
    return int(panel.styles.max_height.value) if panel.styles.max_height else 999


def _narrowest(panel: Widget) -> int:
    return int(panel.styles.min_width.value) if panel.styles.min_width else _LEAST_WIDTH


def _height_at(panel: Widget, width: int) -> int:
    gutter, height = panel.styles.gutter, panel.styles.height
    if height is not None and height.is_cells:
        return int(height.value)
    content = panel.get_content_height(Size(width, 0), Size(), max(1, width - gutter.width))
    return content + gutter.height


class _Places:
    """Hands out what a plan leaves free: below the board, in its corner, and beside it."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._below = plan, plan.below
        self._top, self._corner_bottom = plan.panels.y, min(plan.footer.y, plan.board.bottom)

    def below(self, panel: Widget) -> Region | None:
        free = self._below
        if not free or (height := _height_at(panel, free.width)) > free.height:
            return None
        if panel.has_class("spreading"):
            height = min(free.height, _tallest(panel))
        region, self._below = free.split_horizontal(height)
        return region

    def corner(self, panel: Widget) -> Region | None:
        for height in range(1, self._corner_bottom):
            region = self._plan.corner(self._corner_bottom, height)
            # A few lines may be narrower than the panel would like, but not a tall column.
            if region.width < max(_LEAST_CORNER_WIDTH, _narrowest(panel) * (height > 4)):
                break
            if _height_at(panel, region.width) <= height:
                self._corner_bottom = region.y
                return region
        return None

    def beside(self, panel: Widget, later: Sequence[Widget]) -> Region:
        """As tall as it wants, or else as it can be."""
        heights = range(1, min(_tallest(panel), self._plan.panels.bottom - self._top) + 1)
        region, share = Region(), _share_of(panel)
        if share:
            part = share / (share + sum(map(_share_of, later)))
            heights = heights[: round(part * (self._plan.panels.bottom - self._top))]
        for height in heights:
            taller = self._plan.beside(self._top, height)
            if taller.width < _narrowest(panel):
                break
            region = taller
            if not share and _height_at(panel, region.width) <= height:
                break
        if region.height <= panel.styles.gutter.height:
            return Region()
        self._top = region.bottom + panel.styles.margin.bottom
        return region


def _arranged(plan: Plan, panels: Sequence[Widget], leading: Widget | None) -> dict[Widget, Region]:
    """The `leading` panel goes at the top beside the board, where the room is widest."""
    places, regions = _Places(plan), {}
    if leading:
        regions[leading] = places.beside(leading, ())
    for at, panel in enumerate(panels, 1):
        if panel is not leading:
            aside = panel.has_class("corner") and (places.below(panel) or places.corner(panel))
            regions[panel] = aside or places.beside(panel, panels[at:])
    return regions


def _lines_missing(panel: Widget, region: Region) -> int:
    return max(0, _height_at(panel, region.width or _LEAST_WIDTH) - region.height)


class _StageLayout(Layout):
    name = "stage"

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, Stage)
        if size.width < SMALLEST.width or size.height < SMALLEST.height:
            regions = {child: size.region for child in children if child.has_class("too-small")}
        else:
            regions = parent.regions(children, size)
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, child, order)
            for order, (child, region) in enumerate(regions.items())
            if region
        ]


class Stage(Widget):
    """Children stack beside the board in order, and those with `fr` heights share what is left.

    | Class | The panel |
    |---|---|
    | `corner` | goes below the board or under its slant, if it fits there whole. |
    | `spreading` | takes all the room that is left below the board. |
    | `prose` | goes to the top of the stack if more of it can then be read. |
    | `footer` | takes the last line. |
    | `too-small` | is all that shows when nothing fits. |
    """

    app = getters.app(DisplayApp)

    def __init__(self, board: BoardView, needs: Needs) -> None:
        super().__init__()
        self.board, self.needs = board, needs

    @property
    def layout(self) -> Layout:
        return _StageLayout()

    def _plan(self, size: Size) -> Plan:
        app, board = self.app, self.board.scene.state.board
        return plan_for(board, app.display_settings, app.capabilities, self.needs, size)

    def _as_shown(self, region: Region, size: Size) -> Region:
        is_flipped = self.app.display_settings.flipped
        return region.at_offset((size.width - region.right, region.y)) if is_flipped else region

    def clear_of_board(self) -> Region:
        """The largest part of the screen that a dialog can take without covering the board."""
        plan = self._plan(self.size)
        beside = (plan.beside(plan.panels.y, lines + 1) for lines in range(plan.panels.height))
        # Lines too short to write on are worth little.
        largest = max(beside, key=lambda region: (region.width - 13) * region.height)
        region = plan.below if plan.below.height > 6 else largest
        return self._as_shown(region, self.size) + self.region.offset

    def regions(self, children: list[Widget], size: Size) -> dict[Widget, Region]:
        plan = self._plan(size)
        self.board.use(plan.geometry, *plan.board.size)
        footers = [child for child in children if child.has_class("footer")]
        others = (child for child in children if child not in (self.board, *footers))
        panels = [child for child in others if not child.has_class("too-small")]
        regions = _arranged(plan, panels, None)
        prose = next((panel for panel in panels if panel.has_class("prose")), None)
        if prose and (missing := _lines_missing(prose, regions[prose])):
            other = _arranged(plan, panels, prose)
            regions = other if _lines_missing(prose, other[prose]) < missing else regions
        regions = {self.board: plan.board, **regions, **dict.fromkeys(footers, plan.footer)}
        return {child: self._as_shown(region, size) for child, region in regions.items()}
