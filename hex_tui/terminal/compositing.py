"""Frames that cost as much as what has changed.

For any change at all, Textual's compositor asks every widget for all of its lines.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple, cast

from rich.console import RenderableType
from rich.segment import Segment
from textual._compositor import Compositor, CompositorUpdate
from textual._context import visible_screen_stack
from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

# A line, a column, and what begins there.
Patch = tuple[int, int, Iterable[Segment]]


class Patches(CompositorUpdate):
    """In reading order."""

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches


class _Stretch(NamedTuple):
    """The part of a line in which one widget is in front."""

    y: int
    start: int
    end: int


class PatchCompositor(Compositor):
    """A frame is left for later while `puts_off` says so.

    A widget whose characters are all one column wide can have `render_part(y, x, width)`, and is
    then asked for the segments of the changed columns alone.
    """

    def __init__(self, puts_off: Callable[[], bool]) -> None:
        super().__init__()
        self._puts_off = puts_off
        self._fronts: dict[int, list[tuple[Widget, _Stretch]]] = {}
        self._fronts_cuts: object = None

    def render_update(
        self,
        full: bool = False,
        screen_stack: list[Screen[Any]] | None = None,
        simplify: bool = False,
    ) -> RenderableType | None:
        if full:
            return super().render_update(full, screen_stack, simplify)
        if not self._dirty_regions or self._puts_off():
            return None
        visible_screen_stack.set(screen_stack or [])
        dirty = list(self._dirty_regions)
        self._dirty_regions.clear()
        return cast(RenderableType, self._patches(dirty))

    def patches_for(self, widget: Widget, regions: Iterable[Region]) -> Patches:
        offset = self.visible_widgets[widget][0].offset
        return self._patches(region + offset for region in regions)

    def _patches(self, regions: Iterable[Region]) -> Patches:
        dirty = (region.intersection(self.size.region) for region in regions)
        wanted: defaultdict[Widget, dict[_Stretch, None]] = defaultdict(dict)
        for y, start, end in self._regions_to_spans(filter(None, dirty)):
            for widget, stretch in self._in_front(y):
                if stretch.start < end and start < stretch.end:
                    if hasattr(widget, "render_part"):
                        stretch = _Stretch(y, max(start, stretch.start), min(end, stretch.end))
                    wanted[widget][stretch] = None
        patches = [patch for widget in wanted for patch in self._draw(widget, [*wanted[widget]])]
        return Patches(sorted(patches, key=lambda patch: patch[:2]))

    def shows(self, widget: Widget, y: int, start: int, end: int) -> bool:
        """Whether the widget is in front, all along this part of a line."""
        fronts = self._in_front(y) if 0 <= y < self.size.height else ()
        return any(w is widget and each.start <= start and end <= each.end for w, each in fronts)

    def _in_front(self, y: int) -> list[tuple[Widget, _Stretch]]:
        if self._fronts_cuts is not self.cuts:
            self._fronts, self._fronts_cuts = {}, self.cuts
        if y not in self._fronts:
            on_line = [
                (widget, max(region.x, clip.x), min(region.right, clip.right))
                for widget, (region, clip) in self.visible_widgets.items()
                if region.y <= y < region.bottom and clip.y <= y < clip.bottom
            ]

            def front(chop: tuple[int, int]) -> Widget | None:
                return next((w for w, left, right in on_line if left <= chop[0] < right), None)

            runs = ((w, list(chops)) for w, chops in groupby(pairwise(self.cuts[y]), front))
            self._fronts[y] = [
                (widget, _Stretch(y, chops[0][0], chops[-1][1]))
                for widget, chops in runs
                if widget is not None
            ]
        return self._fronts[y]

    def _draw(self, widget: Widget, stretches: list[_Stretch]) -> Iterator[Patch]:
        region, clip = self.visible_widgets[widget]
        if hasattr(widget, "render_part"):
            for y, start, end in stretches:
                yield y, start, widget.render_part(y - region.y, start - region.x, end - start)
            return
        left, _, width, _ = region.intersection(clip)
        top, bottom = stretches[0].y, stretches[-1].y + 1
        strips = widget.render_lines(Region(left - region.x, top - region.y, width, bottom - top))
        for y, start, end in stretches:
            if y - top < len(strips):
                yield y, start, strips[y - top].crop(start - left, end - left)
