"""Moves chosen before their turn: conditional moves by correspondence, and premoves live."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hex_tui.club.errors import GuestRefused
from hex_tui.engine import Concede, Move, Seat, parse_move
from hex_tui.records.tree import Node

MOST_LINES, LONGEST_LINE = 20, 40
EXAMPLE = "if d5 then e4"


class Plan(NamedTuple):
    """From the position after `ply` moves: the rival's move, the reply of `seat`, and so on."""

    seat: Seat
    ply: int
    moves: tuple[Move, ...]

    def __str__(self) -> str:
        pairs = zip(self.moves[::2], self.moves[1::2])
        return ", ".join(f"if {theirs} then {ours}" for theirs, ours in pairs)


def parse_line(text: str) -> list[Move]:
    """Reads "if d5 then e4, if f3 then g2", or the bare moves."""
    words = [word for word in re.split(r"[\s,;\"']+", text.lower()) if word]
    return [parse_move(word.rstrip(".")) for word in words if word not in ("if", "then", "and")]


def still_open(plans: Sequence[Plan], node: Node) -> tuple[Plan, ...]:
    """What is left of those that the game has followed as far as this node."""
    played = [each.action for each in node.path()[1:]] if plans else []
    return tuple(
        Plan(plan.seat, len(played), plan.moves[done:])
        for plan in plans
        if 0 <= (done := len(played) - plan.ply) < len(plan.moves)
        and list(plan.moves[:done]) == played[plan.ply :]
    )


def reply_due(plans: Sequence[Plan], node: Node) -> Move | None:
    due = (plan for plan in still_open(plans, node) if plan.seat is node.state.seat_to_move)
    return next((plan.moves[0] for plan in due), None)


def with_line(
    plans: Sequence[Plan], seat: Seat, node: Node, moves: Sequence[Move]
) -> tuple[Plan, ...]:
    """It replaces any line that it continues, or that has another reply to the same moves."""
    state = node.state
    if state.seat_to_move is seat:
        raise GuestRefused("it is your move; conditional moves answer your opponent's")
    if not moves or len(moves) % 2 or any(isinstance(move, Concede) for move in moves):
        raise GuestRefused(f"give each move of your opponent's with your reply, like: {EXAMPLE}")
    if len(moves) > LONGEST_LINE:
        raise GuestRefused(f"a conditional line is at most {LONGEST_LINE} moves")
    for move in moves:
        state = state.play(move)

    def is_superseded(plan: Plan) -> bool:
        fork = next((at for at, (a, b) in enumerate(zip(plan.moves, moves)) if a != b), None)
        return plan.seat is seat and (fork is None or fork % 2 == 1)

    kept = [plan for plan in still_open(plans, node) if not is_superseded(plan)]
    if sum(plan.seat is seat for plan in kept) >= MOST_LINES:
        raise GuestRefused(f"you can have {MOST_LINES} conditional lines in a game")
    return (*kept, Plan(seat, len(node.path()) - 1, tuple(moves)))
