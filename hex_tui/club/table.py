"""A named match on the server: who owns its seats, who is there, and its form on disk."""

import asyncio
import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future

from hex_tui.club.guests import Guest, checked_table_name
from hex_tui.engine import Seat
from hex_tui.play.bot import PlayerFactory
from hex_tui.play.match import Match
from hex_tui.play.options import human_seats
from hex_tui.play.participant import Participant
from hex_tui.play.session import Session
from hex_tui.play.view import View
from hex_tui.records.errors import RecordError
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf, write_sgf_for_others
from hex_tui.records.tree import Record

FORMAT_VERSION = 1
# Endless takebacks could grow a record without bound; past this it keeps only the line played.
MOST_NODES = 2000
EARLIER_GAMES = 20
RETRY_SECONDS = 3

Store = Callable[["Table"], Future[None] | None]

log = logging.getLogger(__name__)


class Visit(Participant):
    """One guest at one table, in a seat or watching."""

    owns_session = False

    def __init__(self, table: "Table", guest: Guest, seats: Iterable[Seat]) -> None:
        super().__init__(table.session, seats)
        self.table, self.guest = table, guest
        self._has_left = False

    @property
    def may_use_hints(self) -> bool:
        return bool(self.seats) and not self.table.is_between_people

    @property
    def way_back(self) -> str:
        """The command that returns them to their seat, if it is held by a code."""
        if any(self.table.owners[seat].startswith("code:") for seat in self.seats):
            return f"join {self.table.name} {self.guest.code}"
        return ""

    @property
    def notice(self) -> str:
        view, name, news = self.view, self.table.name, []
        if not self.seats:
            news.append(f"You are watching table {name}.")
            if view.away:
                news.append("Lost your seat? Press J.")
        elif self.table.free_seats:
            news.append(f"Waiting for a player to join {name}.")
        elif view.away:
            news.append(f"{' and '.join(view.names[seat] for seat in sorted(view.away))} is away.")
        elif view.state.moves_played < 3:
            news.append(f"You are {view.state.colour_of(min(self.seats)).label}.")
        if self.way_back and view.state.moves_played < 3:
            news.append(f"Your rejoin code: {self.guest.code}")
        return " ".join(news)

    def leave(self) -> None:
        if not self._has_left:
            self._has_left = True
            self.table.depart(self)


class _TableSaver:
    """A failure is the organiser's to hear of, in the log."""

    warning = ""

    def __init__(self, save: Callable[[], Future[None] | None]) -> None:
        self._save = save

    def save(self, record: Record) -> Future[None] | None:
        return self._save()

    def close(self) -> None:
        pass


class Table:
    def __init__(self, name: str, record: Record, players: PlayerFactory, store: Store) -> None:
        self.name, self.match = name, Match(record)
        self.owners: dict[Seat, str] = {}
        self.last_used = time.time()
        self.visitors = 0
        self._present: Counter[Seat] = Counter()
        # Seats that were away during a pause. The clocks cannot restart until they are back.
        self._awaited: set[Seat] = set()
        self._record = record
        self.earlier_games: list[str] = []
        self._store = store
        # Before the session, so that what it saves is up to date.
        self._unsubscribe = self.match.subscribe(self._follow)
        self.session = Session(self.match, players, _TableSaver(lambda: self._store(self)))
        self.session.on_failure = self._computer_failed

    @property
    def free_seats(self) -> list[Seat]:
        return sorted(human_seats(self.match.record) - self.owners.keys())

    @property
    def is_between_people(self) -> bool:
        return len(human_seats(self.match.record)) > 1

    def seats_of(self, guest: Guest) -> list[Seat]:
        return [seat for seat, owner in sorted(self.owners.items()) if owner in guest.claims]

    def arrive(self, guest: Guest, to_play: bool = True) -> Visit:
        """The guest's own seat, or else a free one, or else a place to watch."""
        seat = self._seat_for(guest) if to_play else None
        names = list(self.match.record.names)
        self.visitors += 1
        if seat is None:
            return Visit(self, guest, ())
        if seat not in self.owners:
            self.owners[seat] = guest.claims[0]
            names[seat] = guest.name if guest.name not in names else f"{guest.name} {seat + 1}"
            if self.match.view.paused and not self.free_seats and not self._awaited:
                self.match.set_paused(False)
        self._present[seat] += 1
        self._awaited.discard(seat)
        self._publish_presence(tuple(names))
        return Visit(self, guest, [seat])

    def _seat_for(self, guest: Guest) -> Seat | None:
        # Two people who log in from one account share a key, and differ only by name.
        own, names = self.seats_of(guest), self.match.record.names
        by_name = [seat for seat in own if names[seat] == guest.name]
        unattended = [seat for seat in own if not self._present[seat]]
        # Probably someone who has yet to type their code, so leave the free seat to their friend.
        coded = (seat for seat, owner in self.owners.items() if owner.startswith("code:"))
        if not (own or guest.key) and any(
            names[s] == guest.name and not self._present[s] for s in coded
        ):
            return None
        return next(iter([*by_name, *unattended, *self.free_seats, *own]), None)

    def depart(self, visit: Visit) -> None:
        self.visitors -= 1
        self.last_used = time.time()
        if visit.seats:
            self._present.subtract(visit.seats)
            self._publish_presence()

    def close(self) -> None:
        self._unsubscribe()
        self.session.close()

    def _publish_presence(self, names: tuple[str, ...] | None = None) -> None:
        away = frozenset(seat for seat in self.owners if not self._present[seat])
        self.match.set_presence(away, names)

    def _follow(self, view: View) -> None:
        self.last_used = time.time()
        if self.match.record is not self._record:
            self.earlier_games = [*self.earlier_games, write_sgf(self._record)][-EARLIER_GAMES:]
            self._record = self.match.record
        if view.paused:
            self._awaited |= view.away
        elif view.clocks and view.clocks.running is not None and (self.free_seats or self._awaited):
            asyncio.get_running_loop().call_soon(self._wait_for_players)
        if view.revision % 100 == 0 and sum(1 for _ in self.match.record.root.walk()) > MOST_NODES:
            for node in view.node.end().path()[1:]:
                assert node.parent
                node.parent.children = [node]

    def _wait_for_players(self) -> None:
        if (self.free_seats or self._awaited) and not self.match.view.paused:
            self.match.set_paused(True)

    def _computer_failed(self, problem: str) -> None:
        log.warning("table %s: %s", self.name, problem)
        asyncio.get_running_loop().call_later(RETRY_SECONDS, self.session.retry)

    def stored(self) -> str:
        self.match.bank_time()
        owners = {str(seat + 1): owner for seat, owner in self.owners.items()}
        games = {"sgf": write_sgf(self.match.record), "earlier": self.earlier_games}
        return json.dumps({"version": FORMAT_VERSION, "name": self.name, "owners": owners, **games})

    def latest_game(self) -> str:
        """As SGF. Until a rematch has a move, that is the game just finished."""
        record = self.match.record
        if self.earlier_games and not record.root.children:
            record = read_game(self.earlier_games[-1])
        return write_sgf_for_others(record)

    def all_games(self) -> str:
        records = [*map(read_game, self.earlier_games), self.match.record]
        return "".join(map(write_sgf_for_others, records))

    @classmethod
    def restored(cls, data: bytes, players: PlayerFactory, store: Store) -> "Table":
        """Raises a `HexError` for a damaged or newer file."""
        try:
            stored = json.loads(data)
            if stored["version"] != FORMAT_VERSION:
                raise RecordError("it is from a newer hex-tui")
            name, record = checked_table_name(stored["name"]), read_game(str(stored["sgf"]))
            owners = {Seat(int(seat) - 1): str(owner) for seat, owner in stored["owners"].items()}
            earlier = list(map(str, stored["earlier"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise RecordError("it is damaged") from None
        table = cls(name, record, players, lambda _: None)
        table.owners, table.earlier_games, table._awaited = owners, earlier, set(owners)
        table._publish_presence()
        table._store = store
        return table
