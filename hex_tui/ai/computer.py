"""All that can be asked of the computer, whoever does the work."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from hex_tui.ai.reports import Analysis, Choice, FirstMoveMap, Hint, Review
from hex_tui.ai.resigning import Decision
from hex_tui.ai.weights import Networks
from hex_tui.engine import Cell, GameState
from hex_tui.solver import Findings

if TYPE_CHECKING:
    from hex_tui.tactics.explanation import Explanation

Progress = Callable[[Any], None] | None


class Job(NamedTuple):
    """A worker's `method`, and every position that its answer says something about."""

    method: str
    positions: Sequence[GameState]
    arguments: dict[str, Any]
    progress: Progress = None


class Computer:
    """Every question goes through `run`. Cancelling one stops its work."""

    networks: Networks
    # The cores that a search may use.
    threads = 1

    async def run(self, job: Job) -> Any:
        """Raises `PlayerFailed`."""
        raise NotImplementedError

    def objection_to(self, state: GameState) -> str:
        """Why no help may be given here, for the little that a screen works out by itself."""
        return ""

    def warm_up(self) -> None:
        """A question is likely to come soon."""

    def ponder(self, state: GameState, level: int) -> None:
        """It may search this position until it is needed again."""

    def stop_pondering(self) -> None:
        pass

    async def _analysis(
        self, method: str, positions: Sequence[GameState], progress: Progress, **arguments: Any
    ) -> Any:
        arguments["network"] = self.networks.analysis
        return await self.run(Job(method, positions, arguments, progress))

    async def decide(
        self, state: GameState, level: int, seconds: float, prove_loss: bool = False
    ) -> Decision:
        arguments = {"state": state, "level": level, "seconds": seconds, "prove_loss": prove_loss}
        arguments["network"] = self.networks.for_level(level)
        return cast(Decision, await self.run(Job("decide", [state], arguments)))

    async def analyse(
        self, state: GameState, seconds: float, progress: Callable[[Analysis], None] | None = None
    ) -> Analysis:
        found = await self._analysis("analyse", [state], progress, state=state, seconds=seconds)
        return cast(Analysis, found)

    async def review(
        self,
        states: Sequence[GameState],
        progress: Callable[[float], None],
        analyses: Sequence[Analysis] = (),
    ) -> Review:
        """`progress` hears the share done. Given `analyses`, it only judges and explains."""
        found = await self._analysis("review", states, progress, states=states, analyses=analyses)
        return cast(Review, found)

    async def hint(self, state: GameState) -> Hint:
        """The move that a review would prefer here, and why."""
        return cast(Hint, await self._analysis("hint", [state], None, state=state))

    async def compare(self, state: GameState, move: Choice) -> Review:
        """A review of one move."""
        return await self.review([state, state.play(move)], lambda share: None)

    async def explain(self, state: GameState, stone: Cell | None) -> "Explanation":
        return cast(
            "Explanation", await self.run(Job("explain", [state], {"state": state, "stone": stone}))
        )

    async def first_moves(
        self,
        state: GameState,
        seconds: float,
        progress: Callable[[FirstMoveMap], None] | None = None,
    ) -> FirstMoveMap:
        """Near a half is fair, and above it the stone should be taken. Small boards get proofs."""
        found = await self._analysis("first_moves", [state], progress, state=state, seconds=seconds)
        return cast(FirstMoveMap, found)

    async def solve(
        self, state: GameState, seconds: float, progress: Callable[[Findings], None] | None = None
    ) -> Findings:
        """What can be proved in the time, ignoring the swap. Fails for other variants."""
        return cast(
            Findings,
            await self.run(Job("solve", [state], {"state": state, "seconds": seconds}, progress)),
        )
