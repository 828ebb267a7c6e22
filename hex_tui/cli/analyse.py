"""`hex-tui analyse`: winning chances and turning points, as a table, SGF or JSON."""

import json
import os
from collections.abc import Iterator

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import DEFAULT_MEGABYTES
from hex_tui.ai.reports import Analysis, TurningPoint, percent, turning_points
from hex_tui.cli.arguments import Parser, count, seconds
from hex_tui.cli.progress import progress_bar
from hex_tui.cli.sources import add_source, for_each_game, print_sgf
from hex_tui.cli.tables import print_table
from hex_tui.engine import Colour, Concede
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name


class _Report:
    def __init__(self, record: Record, line: list[Node], analyses: list[Analysis]) -> None:
        self._record, self._line, self._analyses = record, line, analyses
        self._points = {p.index: p for p in turning_points([n.state for n in line], analyses)}
        # Each move's number, by the index of the position before it. Set-ups are not moves.
        moves = (at for at, node in enumerate(line[1:]) if node.action is not None)
        counted = (at for at in moves if not isinstance(line[at + 1].action, Concede))
        self._numbers = {at: number for number, at in enumerate(counted, 1)}

    def _outlook(self, index: int) -> str:
        """The chances of whoever opened; by name, if a swap changes that player's colour."""
        state, analysis = self._line[index].state, self._analyses[index]
        start, end = self._line[0].state, self._line[-1].state

        def name(colour: Colour) -> str:
            if start.seating == end.seating:
                return colour.label
            return clean_name(self._record.name_of(state.seat_of(colour)))

        if analysis.proved is not None:
            return f"{name(analysis.proved)} wins (proved)"
        shown = state.rules.colours if analysis.shares else [state.colour_of(start.seating[0])]
        chances = ", ".join(f"{name(c)} {percent(analysis.chance_of(c))}" for c in shown)
        return f"{chances} ({analysis.certainty})"

    def rows(self) -> Iterator[tuple[object, ...]]:
        for index, number in self._numbers.items():
            node, best = self._line[index + 1], self._analyses[index].advice or ""
            assert node.colour is not None
            mark = "turning point" if index in self._points else ""
            yield number, node.colour.label, node.action, best, self._outlook(index + 1), mark

    def summary(self) -> Iterator[str]:
        yield "\nTurning points:" if self._points else "\nNo single move changed the outlook much."
        for index, point in self._points.items():
            yield f"{self._numbers[index]:>4}  {point.summary}"
        if caveat := next((each.caveat for each in self._analyses if each.rough), ""):
            yield f"\n{caveat}."

    def json(self) -> str:
        moves = []
        for index in self._numbers:
            best, after = self._analyses[index].advice, self._analyses[index + 1]
            red, proved = round(after.chance_of(Colour.RED), 3), after.proved is not None
            moves.append(
                {
                    "move": str(self._line[index + 1].action),
                    "red": red if proved else min(0.999, max(0.001, red)),
                    "best": None if best is None else str(best),
                    "proved": proved,
                }
            )
        points = [self._numbers[index] for index in self._points]
        rough = any(analysis.rough for analysis in self._analyses)
        return json.dumps({"moves": moves, "turning_points": points, "rough": rough})

    def annotate(self) -> None:
        for index, node in enumerate(self._line):
            _remark(node, self._outlook(index))
        for point in self._points.values():
            _show_better(self._line, point)


def _remark(node: Node, text: str) -> None:
    node.comment = f"{node.comment}\n{text}".lstrip("\n")


def _show_better(line: list[Node], point: TurningPoint) -> None:
    _remark(line[point.index + 1], point.summary)
    node = line[point.index]
    _remark(node.play(point.better.move), f"Better than {point.played}.")
    for move in point.better.line:
        node = node.play(move)


def run(arguments: list[str]) -> int:
    parser = Parser("analyse")
    add_source(parser)
    parser.add_argument("--to", choices=("table", "sgf", "json"), default="table")
    parser.add_argument(
        "--seconds", type=seconds, metavar="N", help="the most for a game (default: 22)"
    )
    parser.add_argument(
        "--threads", type=count, default=os.cpu_count() or 1, metavar="N", help="default: all cores"
    )
    parser.add_argument(
        "--memory", type=count, default=DEFAULT_MEGABYTES, metavar="MB", help="default: 500"
    )
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.analyser import Analyser
    from hex_tui.ai.review import review
    from hex_tui.ai.searchers import Searchers

    analyser = Analyser(Searchers(threads=flags.threads, megabytes=flags.memory))

    def analyse(record: Record) -> None:
        line = record.root.end().played_line()
        with progress_bar("Analysing") as show:
            analyses = review(
                analyser,
                [node.state for node in line],
                progress=lambda done: show(done / len(line)),
                seconds=flags.seconds,
            )
        report = _Report(record, line, analyses)
        if flags.to == "sgf":
            report.annotate()
            print_sgf(write_sgf(record))
        elif flags.to == "json":
            print(report.json())
        else:
            headings = ("move", "player", "played", "best", "afterwards", "")
            print_table(headings, report.rows(), right={"move"})
            print(*report.summary(), sep="\n")

    return for_each_game(flags, analyse)
