"""A container that gives the board all the room it can use, and fits panels around its slant."""

from textual import getters
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from hex_tui.ui.board.layout import SMALLEST, Needs, Plan, plan_for
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.display import DisplayApp

_LEAST_WIDTH, _LEAST_CORNER_WIDTH = 11, 14


def _height_at(panel: Widget, width: int) -> int:
    gutter, height = panel.styles.gutter, panel.styles.height
    if height is not None and height.is_cells:
        return int(height.value)
    content = panel.get_content_height(Size(width, 0), Size(), max(1, width - gutter.width))
    most = panel.styles.max_height
    return min(content + gutter.height, int(most.value) if most else 999)


def _in_corner(panel: Widget, plan: Plan, bottom: int) -> Region | None:
    largest = None
    for height in range(1, bottom):
        region = plan.corner(bottom, height)
        if region.width < _LEAST_CORNER_WIDTH:
            break
        if _height_at(panel, region.width) <= height:
            return region
        largest = region
    return largest if largest and largest.height > 3 and panel.has_class("clipped") else None


def _in_stack(panel: Widget, plan: Plan, top: int) -> Region:
    """As tall as it wants, or else as it can be."""
    region, least = Region(), panel.styles.min_width
    fills = panel.styles.height is not None and panel.styles.height.is_fraction
    for height in range(1, plan.panels.bottom - top + 1):
        taller = plan.beside(top, height)
        if taller.width < (int(least.value) if least else _LEAST_WIDTH):
            break
        region = taller
        if not fills and _height_at(panel, region.width) <= height:
            break
    return region if region.height > panel.styles.gutter.height else Region()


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
    """Children stack beside the board in order, and one of `1fr` height takes what is left.

    The classes `corner` and `footer` ask for those places, and `too-small` shows when nothing fits.
    A panel too long for the corner joins the stack, unless it may be `clipped`.
    """

    app = getters.app(DisplayApp)

    def __init__(self, board: BoardView, needs: Needs) -> None:
        super().__init__()
        self.board, self.needs = board, needs

    @property
    def layout(self) -> Layout:
        return _StageLayout()

    def regions(self, children: list[Widget], size: Size) -> dict[Widget, Region]:
        settings, board = self.app.display_settings, self.board
        plan = plan_for(board.scene.state.board, settings, self.app.capabilities, self.needs, size)
        board.use(plan.geometry, *plan.board.size)
        regions: dict[Widget, Region] = {board: plan.board}
        top, bottom = plan.panels.y, min(plan.footer.y, plan.board.bottom)
        for child in children:
            if child is board or child.has_class("too-small"):
                continue
            if child.has_class("footer"):
                regions[child] = plan.footer
            elif child.has_class("corner") and (region := _in_corner(child, plan, bottom)):
                regions[child], bottom = region, region.y
            elif region := _in_stack(child, plan, top):
                regions[child], top = region, region.bottom + child.styles.margin.bottom
        if settings.flipped:
            return {c: r.at_offset((size.width - r.right, r.y)) for c, r in regions.items()}
        return regions
