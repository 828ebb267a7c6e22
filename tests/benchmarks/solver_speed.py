"""Time the solver, and optionally MoHex, in CPU seconds on the same seeded positions.

    python tests/benchmarks/solver_speed.py [--network] [--mohex COMMAND] [--positions N]

Every timing starts from an empty table. With --mohex the answers are compared too.
"""

import argparse
import random
import shlex
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack

from hex_tui.engine import Colour, new_game
from hex_tui.solver import Solver

STONES = 12


class MoHex:
    """MoHex's solver over HTP. The operating system counts its CPU time in steps of 10 ms."""

    def __init__(self, command, stack):
        import psutil

        # It writes a log into its working directory.
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        self.process = stack.enter_context(
            subprocess.Popen(
                shlex.split(command), cwd=folder, text=True,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            )
        )  # fmt: skip
        stack.callback(self.process.terminate)
        self.cpu_times = psutil.Process(self.process.pid).cpu_times

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        reply = ""
        while (line := self.process.stdout.readline()).strip():
            reply += line
        if not reply.startswith("="):
            raise SystemExit(f"MoHex refused {command!r}: {reply}")
        return reply[1:].split()

    def set_up(self, state):
        self.ask(f"boardsize {state.board.columns} {state.board.rows}")
        self.ask("clear_board")
        self.ask("dfpn-clear-tt")
        for colour in state.rules.colours:
            for cell in state.stones(colour):
                self.ask(f"play {'bw'[colour]} {cell}")

    def solve(self, mover):
        start = sum(self.cpu_times()[:2])
        (reply,) = self.ask(f"dfpn-solve-state {'bw'[mover]}")
        return Colour(("black", "white").index(reply)), sum(self.cpu_times()[:2]) - start

    def winner(self, state):
        self.set_up(state)
        return self.solve(state.to_move)

    def winning_moves(self, state):
        """Solve each move in turn on one table: dfpn-solver-find-winning omits inferior wins."""
        moves, seconds = set(), 0
        self.set_up(state)
        for cell in state.board.cells_in(state.empty_mask):
            if state.play(cell).outcome:
                moves.add(cell)
                continue
            self.ask(f"play {'bw'[state.to_move]} {cell}")
            winner, taken = self.solve(state.to_move.rival)
            self.ask("undo")
            seconds += taken
            if winner is state.to_move:
                moves.add(cell)
        return moves, seconds


def random_position(seed):
    chance, state = random.Random(seed), new_game(7, swap=False)
    for _ in range(STONES):
        state = state.play(chance.choice(state.legal_moves()))
    return state


def played_position(seed):
    """A closer fight: any first stone, then one of the four most natural moves each turn."""
    chance, state, solver = random.Random(seed), new_game(7, swap=False), Solver()
    state = state.play(chance.choice(state.legal_moves()))
    while state.moves_played < STONES:
        state = state.play(chance.choice(solver.natural_moves(state)[:4]))
    return state


def timed(call, state, limit):
    start = time.process_time()
    result = call(state, lambda: time.process_time() - start > limit)
    return result, time.process_time() - start


def summary(seconds):
    if len(seconds) == 1:
        return f"{seconds[0]:.2f} s"
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    return f"median {median:.3f} s, mean {mean:.3f} s, worst {max(seconds):.2f} s"


def measure(title, states, priors, mohex, limit):
    times, unsolved, same_winner, same_moves = {}, 0, 0, 0
    for state in states:
        proof, seconds = timed(Solver(priors).prove, state, limit)
        times.setdefault("winner", []).append(seconds)
        solution, seconds = timed(Solver(priors).solve, state, limit)
        times.setdefault("all winning moves", []).append(seconds)
        unsolved += solution is None
        if mohex:
            winner, seconds = mohex.winner(state)
            times.setdefault("MoHex, winner", []).append(seconds)
            moves, seconds = mohex.winning_moves(state)
            times.setdefault("MoHex, all winning moves", []).append(seconds)
            if proof and solution:
                same_winner += winner is proof.winner
                same_moves += moves == set(solution.winning_moves)
    print(f"{title}: {len(states)} measured, {unsolved} out of time")
    if len(states) == 1 and solution:
        print(f"  {len(solution.winning_moves)} winning moves:", *solution.winning_moves)
    for name, seconds in times.items():
        print(f"  {name:32}{summary(seconds)}", flush=True)
    if mohex:
        print(f"  same winner {same_winner}, same moves {same_moves}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--network", action="store_true", help="order moves with the network")
    parser.add_argument("--mohex", metavar="COMMAND", help="a MoHex to run, by its full path")
    parser.add_argument("--positions", type=int, default=40, help="7x7 positions of each kind")
    arguments = parser.parse_args()
    priors = None
    if arguments.network:
        from hex_tui.ai.network import move_priors as priors
    seeds = range(arguments.positions)
    with ExitStack() as stack:
        mohex = MoHex(arguments.mohex, stack) if arguments.mohex else None
        measure("Empty 5x5", [new_game(5)], priors, mohex, 10)
        measure("Empty 6x6", [new_game(6)], priors, mohex, 300)
        for kind, make in (("random", random_position), ("played", played_position)):
            measure(f"7x7, {STONES} {kind} stones", [*map(make, seeds)], priors, mohex, 60)


if __name__ == "__main__":
    main()
