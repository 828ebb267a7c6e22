"""The one way to the club's computer, for its moves, its hints and its analysis alike."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from hex_tui.ai.computer import Computer, Job
from hex_tui.engine import GameState
from hex_tui.play.bot import PlayerFailed

# Says why these positions may not be answered, if they may not.
Objection = Callable[[Sequence[GameState]], str]


class Door(Computer):
    """A rated game may begin or move on meanwhile, so each answer is checked as it comes out."""

    def __init__(
        self, pool: Computer, run: Callable[[Job], Awaitable[Any]], why_not: Objection
    ) -> None:
        self._pool, self._run, self._why_not = pool, run, why_not
        self.networks = pool.networks

    def objection_to(self, state: GameState) -> str:
        return self._why_not([state])

    def warm_up(self) -> None:
        self._pool.warm_up()

    async def run(self, job: Job) -> Any:
        def check() -> None:
            if objection := self._why_not(job.positions):
                raise PlayerFailed(objection)

        def progress(news: Any) -> None:
            check()
            assert job.progress
            job.progress(news)

        check()
        answer = await self._run(job._replace(progress=progress) if job.progress else job)
        check()
        return answer
