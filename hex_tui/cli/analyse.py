"""`hex-tui analyse`: winning chances and turning points, as a table or as SGF."""

import os
from collections.abc import Iterator

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.reports import Analysis, TurningPoint, percent, turning_points
from hex_tui.cli.arguments import Parser, seconds
from hex_tui.cli.progress import show_progress
from hex_tui.cli.sources import add_source, for_each_game, print_sgf
from hex_tui.engine import Colour, HexError
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Node, Record


def _outlook(analysis: Analysis) -> str:
    if analysis.proved is not None:
        return analysis.verdict
    return f"Red {percent(analysis.chance_of(Colour.RED))} (estimate)"


def _table(line: list[Node], analyses: list[Analysis], points: list[TurningPoint]) -> Iterator[str]:
    yield f"{'move':>4}  {'player':<6}  {'played':<11}  {'best':<4}  afterwards"
    turning = {point.index for point in points}
    for index, (node, before, after) in enumerate(zip(line[1:], analyses, analyses[1:])):
        if node.colour is not None:
            number, best = node.state.moves_played, before.advice or ""
            row = f"{number:>4}  {node.colour.label:<6}  {node.action!s:<11}  {best!s:<4}"
            yield f"{row}  {_outlook(after):<19}{'  turning point' * (index in turning)}".rstrip()
    yield "\nTurning points:" if points else "\nNo single move changed the outlook much."
    for point in points:
        yield f"{line[point.index + 1].state.moves_played:>4}  {point.summary}"


def _annotate(line: list[Node], analyses: list[Analysis], points: list[TurningPoint]) -> None:
    def remark(node: Node, text: str) -> None:
        node.comment = f"{node.comment}\n{text}".lstrip("\n")

    for node, analysis in zip(line, analyses):
        remark(node, _outlook(analysis))
    for point in points:
        remark(line[point.index + 1], point.summary)
        node = line[point.index]
        remark(node.play(point.better.cell), f"Better than {point.played}.")
        for cell in point.better.line:
            node = node.play(cell)


def run(arguments: list[str]) -> int:
    parser = Parser("analyse")
    add_source(parser)
    parser.add_argument("--to", choices=("table", "sgf"), default="table")
    parser.add_argument(
        "--seconds", type=seconds, metavar="N", help="the most for a game (default: 22)"
    )
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.brain import Brain

    brain = Brain()

    def analyse(record: Record) -> None:
        variant = record.root.state.rules.variant
        if not variant.is_classic:
            raise HexError(f"games of the {variant.name} variant cannot be analysed")
        line = record.root.end().played_line()
        states = [node.state for node in line]
        analyses = brain.review(
            states, progress=lambda n: show_progress(n, len(line)), seconds=flags.seconds
        )
        points = turning_points(states, analyses)
        if flags.to == "sgf":
            _annotate(line, analyses, points)
            print_sgf(write_sgf(record))
        else:
            print("\n".join(_table(line, analyses, points)))

    return for_each_game(flags, analyse)
