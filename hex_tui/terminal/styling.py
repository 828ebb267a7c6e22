"""A stylesheet that does each piece of work once, however many apps this process runs."""

from typing import Any, ClassVar, NamedTuple

from textual.cache import LRUCache
from textual.css.model import RuleSet
from textual.css.styles import RulesMap
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode

# What Textual notes on a node about the rules that might apply to it.
_NOTES = ("_has_hover_style", "_has_focus_within", "_has_order_style", "_has_odd_or_even")


class _Candidates(NamedTuple):
    """The rules that might apply to a node, and the pseudo-classes that they ask about."""

    ids: tuple[int, ...]
    pseudo_classes: tuple[str, ...]


class SharedStylesheet(Stylesheet):
    # Never emptied, so a rule's id stands for it.
    _parsed: ClassVar[dict[tuple[object, ...], list[RuleSet]]] = {}
    _matched: ClassVar[LRUCache[object, tuple[RulesMap, list[bool]]]] = LRUCache(4096)

    def _parse_rules(self, *source: Any, **options: Any) -> list[RuleSet]:
        key = (*self._variables.values(), *source, *options.values())
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(*source, **options)
        return self._parsed[key]

    def parse(self) -> None:
        super().parse()
        self._places = {id(rule): place for place, rule in enumerate(self._rules)}
        self._candidates: dict[frozenset[str], _Candidates] = {}

    def reparse(self) -> None:
        self.parse()

    def _candidates_for(self, node: DOMNode) -> _Candidates:
        rules_map, names = self.rules_map, frozenset(node._selector_names)
        if names not in self._candidates:
            rules = {id(rule): rule for name in names for rule in rules_map.get(name, ())}
            asked = set().union(*(rule.pseudo_classes for rule in rules.values()))
            ids = sorted(rules, key=self._places.__getitem__)
            self._candidates[names] = _Candidates(tuple(ids), tuple(sorted(asked)))
        return self._candidates[names]

    def apply(self, node: DOMNode, **unused: object) -> None:
        """Nodes that no selector can tell apart get the same styles. Nothing is animated."""
        ids, asked = self._candidates_for(node)
        path = (
            (type(each), each.id, each.classes, *map(each.has_pseudo_class, asked))
            for each in node.css_path_nodes
        )
        key, styles = (ids, *path), node.styles.base
        if key not in self._matched:
            super().apply(node)
            self._matched[key] = styles.get_rules(), [getattr(node, name) for name in _NOTES]
            return
        rules, notes = self._matched[key]
        for name, note in zip(_NOTES, notes):
            setattr(node, name, note)
        for name in styles._rules.keys() | rules.keys():
            if styles._rules.get(name) != rules.get(name):
                setattr(styles, name, rules.get(name))
        node.notify_style_update()
        self._process_component_classes(node)
