"""What to learn for each kind of mistake."""

from typing import NamedTuple

from hex_tui.tactics.reasons import Kind


class Topic(NamedTuple):
    """`lesson` is an id in lessons.toml, and `puzzles` a theme of the puzzles, or empty."""

    title: str
    lesson: str
    puzzles: str

    @property
    def short_title(self) -> str:
        return {"distance": "blocking", "two-threats": "threats"}.get(
            self.lesson, self.lesson
        ).replace("-", " ")


TOPICS = {
    Kind.SWAP: Topic("Misjudged the swap", "swap", ""),
    Kind.MUST_PLAY: Topic("Ignored a winning threat", "two-threats", "block"),
    Kind.MISSED_WIN: Topic("Missed a win", "two-threats", "fork"),
    Kind.DEAD: Topic("Played a dead cell", "dead-cells", "ignore the threat"),
    Kind.WASTED: Topic("Defended a safe link", "bridges", "ignore the threat"),
    Kind.NEEDLESS_ANSWER: Topic("Answered what could wait", "centre", "ignore the threat"),
    Kind.MISSED_ANSWER: Topic("Left a move unanswered", "distance", "block"),
    Kind.LADDER: Topic("Misread a ladder", "ladders", "ladder"),
    Kind.BRIDGE: Topic("Left a bridge open", "bridges", "bridge"),
    Kind.TEMPLATE: Topic("Left an edge template open", "templates", "edge template"),
    Kind.CUT: Topic("Allowed a cut", "bridges", "bridge"),
    Kind.BLOCK: Topic("Failed to block", "distance", "block"),
    Kind.DOUBLE_THREAT: Topic("Allowed a double threat", "two-threats", "fork"),
    Kind.INTRUSION: Topic("Intruded for nothing", "templates", "intrusion"),
    Kind.SLOW: Topic("Crept where a bridge was faster", "bridges", "bridge"),
    Kind.CLOSE_BLOCK: Topic("Blocked too close", "distance", "block"),
    Kind.EDGE: Topic("Played by the edge too soon", "centre", ""),
    Kind.EMPTY_THREAT: Topic("Made a threat that backfired", "two-threats", "fork"),
}
# For a loss with no clear cause.
FIRST_TOPIC = TOPICS[Kind.SLOW]
