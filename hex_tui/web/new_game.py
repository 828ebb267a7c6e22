"""The form that offers a game, challenges a member or starts one with the computer."""

from dataclasses import replace
from urllib.parse import parse_qsl

from hex_tui.club.errors import GuestRefused
from hex_tui.club.flags import GameFlags
from hex_tui.club.tables.terms import Terms
from hex_tui.engine import VARIANTS
from hex_tui.play.flags import game_options
from hex_tui.play.options import DEFAULT_LEVEL, LEVEL_WORDS, computer
from hex_tui.records.time_control import LIVE_CLOCKS, SLOW_CLOCKS, TimeControl
from hex_tui.records.tree import HUMAN
from hex_tui.web.page import Order, Page

_FLAGS, _SWITCHES = ("variant", "size", "clock", "first", "handicap"), ("rated", "members-only")


class NewGamePage(Page):
    """Its subject is the member to challenge. The fields are the flags of `ssh host join`."""

    TEMPLATE, title = "new_game", "New game"
    usual_level, is_against_computer = DEFAULT_LEVEL, False

    @property
    def variants(self) -> dict[str, str]:
        return {name: variant.title for name, variant in VARIANTS.items()}

    @property
    def levels(self) -> dict[int, str]:
        levels = self.club.pool.networks.levels
        return {level: f"{level}: {LEVEL_WORDS[level][0]}" for level in levels}

    @property
    def clocks(self) -> dict[str, str]:
        usual = str(self.club.default_options.control or LIVE_CLOCKS[0])
        return {
            each: TimeControl.parse(each).in_words for each in (*LIVE_CLOCKS, *SLOW_CLOCKS, usual)
        }

    @property
    def usual_size(self) -> int:
        return self.club.default_options.start().root.state.board.size

    def do_create(self, order: Order) -> None:
        club, form = self.club, dict(parse_qsl(order.value))
        words = [f"--{name}={form[name]}" for name in _FLAGS if name in form]
        words += [f"--{name}" for name in _SWITCHES if name in form]
        flags = GameFlags().parse_args(words)
        options = game_options(
            flags, replace(club.default_options, control=None, swap="swap" in form)
        )
        rival, other = form.get("rival", "").strip(), HUMAN
        if level := form.get("level"):
            if level not in map(str, self.levels):
                raise GuestRefused("the club's computer has no such level")
            other = computer(int(level))
        invited = club.members.named(rival).id if rival else None
        visit = club.tables.create(
            self.guest, club.tables.free_name(self.guest),
            replace(options, controllers=(HUMAN, other, other)),
            Terms(bool(flags.rated), invited, members_only=flags.members_only),
        )  # fmt: skip
        visit.leave()
        self.go_to(visit.table)


class ComputerGamePage(NewGamePage):
    title, is_against_computer = "Play the computer", True
