"""A stylesheet whose parsed rules all the apps of a process share."""

from typing import Any, ClassVar

from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet


class SharedStylesheet(Stylesheet):
    """Rules of their own would add half to the memory that each guest of a server takes."""

    _parsed: ClassVar[dict[tuple[object, ...], list[RuleSet]]] = {}

    def _parse_rules(self, *source: Any, **options: Any) -> list[RuleSet]:
        key = (*self._variables.values(), *source, *options.values())
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(*source, **options)
        return self._parsed[key]

    def reparse(self) -> None:
        """Textual would do it in a stylesheet of its own class."""
        self.parse()
