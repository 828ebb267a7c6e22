"""Moves and results in words, the same on the full screen and in line mode."""

from hex_tui.engine import Board, Cell, Colour, Concede, Ending, GameState, Seat, Swap
from hex_tui.play.view import Change, View
from hex_tui.records.tree import Record
from hex_tui.text import clean_name

_DEPARTURES = {
    Ending.RESIGNED: "resigned",
    Ending.TIME: "ran out of time",
    Ending.FORFEIT: "forfeited",
    Ending.CUT_OFF: "is cut off",
    Ending.UNSTATED: "lost",
}
WON_HOW = {Ending.RESIGNED: "by resignation", Ending.TIME: "on time", Ending.FORFEIT: "by forfeit"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def board_size(board: Board) -> str:
    return board.label.replace("x", "×")


def player(view: View, colour: Colour) -> str:
    return f"{colour.label} ({view.name_of(colour)})"


def how_it_ended(state: GameState) -> str:
    outcome = state.outcome
    if outcome is None:
        return ""
    if outcome.reason is not Ending.CONNECTED:
        return f"{state.out[-1].label} {_DEPARTURES[outcome.reason]}"
    owner = state.stone_at(next(iter(outcome.chain)))
    if owner is not None and owner is not outcome.winner:
        return f"{owner.label} had to connect"
    if state.rules.variant.has_points:
        return f"connected for {counted(outcome.points, 'point')}"
    return "sides connected"


def result(view: View) -> str:
    winner = view.state.winner
    if winner is None:
        return ""
    return f"{winner.label} wins: {view.name_of(winner)}, {how_it_ended(view.state)}."


def outcome_of(record: Record, state: GameState) -> str:
    if state.winner is None:
        return f"Unfinished, after {counted(state.moves_played, 'move')}."
    name = clean_name(record.name_of(state.seat_of(state.winner)))
    return f"{name} wins as {state.winner.label}: {how_it_ended(state)}."


def score(view: View) -> str:
    return (
        "Score: "
        + ", ".join(f"{n} has {points}" for n, points in zip(view.names, view.score))
        + "."
    )


def swap_news(view: View) -> str:
    red, blue = view.name_of(Colour.RED), view.name_of(Colour.BLUE)
    return f"Colours swapped: {red} is now Red and {blue} is now Blue."


def departures(view: View) -> str:
    """Who has just left a game that goes on without them."""
    state, parent = view.state, view.node.parent
    if parent is None or state.outcome:
        return ""
    move = state.last_move
    reason = move.reason if isinstance(move, Concede) else Ending.CUT_OFF
    gone = (colour for colour in state.out if colour not in parent.state.out)
    return " ".join(f"{player(view, c)} {_DEPARTURES[reason]} and is out." for c in gone)


def news(view: View, seats: frozenset[Seat]) -> str:
    """What a change brought that the board does not show, for whoever has these seats."""
    if view.change is Change.STARTED:
        return f"Rematch: {view.names[view.state.seating[0]]} opens. {score(view)}"
    if not isinstance(view.node.action, Swap):
        return departures(view)
    state, opener = view.state, view.state.seat_of(Colour.BLUE)
    took = f"Swap! {view.name_of(Colour.RED)} took {state.last_cell} and is now Red."
    why = "The rules let the second player take a first stone that looks too good."
    who = "You are" if seats == {opener} else f"{view.names[opener]} is"
    return f"{took} {why} {who} now Blue."


def last_move(view: View) -> str:
    node, state = view.node, view.state
    if isinstance(node.action, Swap):
        return swap_news(view)
    if not isinstance(node.action, Cell) or node.colour is None:
        return ""
    cell, who = node.action, player(view, node.colour)
    if marks := state.marks_at(cell, node.colour):
        return f"{who} marks {cell}, {marks} of {state.rules.weights[cell]}."
    return f"{who} plays {cell}."


def cell_contents(state: GameState, cell: Cell) -> str:
    stone = state.stone_at(cell)
    parts = ["empty" if stone is None else stone.label]
    if weight := state.rules.weights.get(cell):
        parts.append(f"weight {weight}")
    for colour in state.rules.colours:
        if marks := state.marks_at(cell, colour):
            parts.append(counted(marks, f"{colour.label} mark"))
    return ", ".join(parts)
