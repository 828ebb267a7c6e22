"""Asks an organiser for what a command needs, and runs it."""

import asyncio
import shlex
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.club.organising import commands, files, reports
from hex_tui.club.organising.organiser import Organiser
from hex_tui.club.results import Ruling
from hex_tui.club.store.backups import back_up
from hex_tui.club.tournaments.tournament import Stage, Tournament
from hex_tui.engine import HexError
from hex_tui.text import sentence
from hex_tui.ui.club.menus import Choices, choose, confirm
from hex_tui.ui.common.dialog import Form
from hex_tui.ui.common.display import DisplayApp
from hex_tui.ui.common.fields import row, text_field


class CommandDialog(Form[str]):
    """A field for each argument after those in `words`. A refusal leaves it open."""

    def __init__(self, words: list[str], run: Callable[[list[str]], str]) -> None:
        name, *given = words
        super().__init__(" ".join([name.capitalize(), *given]))
        self._words, self._run, self._command = words, run, commands.CHANGES[name]
        wanted = self._command.arguments.split()[len(given) :]
        self._fields = {argument.capitalize(): text_field("", "", 40) for argument in wanted}

    def body(self) -> ComposeResult:
        yield Static(Content(sentence(self._command.help)), classes="about")
        for label, field in self._fields.items():
            yield row(label, field)
        yield from self.buttons("OK")

    def result(self) -> str:
        return self._run([*self._words, *(each.value.strip() for each in self._fields.values())])


class OrganiserTasks:
    def __init__(self, app: DisplayApp, club: Club, guest: Guest) -> None:
        self._app, self._club, self._guest = app, club, guest

    def _change(self, words: list[str]) -> str:
        return commands.change(self._club, words, self._guest)

    def run(self, *words: str) -> None:
        self._app.say(self._change(list(words)))

    def ask(self, *words: str) -> None:
        dialog = CommandDialog(list(words), self._change)
        self._app.push_screen(dialog, lambda done: self._app.say(done or ""))

    def invite(self) -> None:
        self._app.show_notice("An invitation", self._change(["invite"]))

    def about_person(self, name: str, line: int | None) -> Choices:
        choices: Choices = {}
        if line is not None:
            choices["Delete this line"] = partial(self.run, "delete-line", str(line))
        choices["Silence…"] = partial(self.ask, "silence", name)
        choices["Kick"] = partial(self.run, "kick", name)
        return choices

    def choose_line(self) -> None:
        own_tables = self._club.tables.played_by(self._guest)
        choices: Choices = {
            f"{line.id} {room}, {line.label}: {line.text}"[:70]: partial(
                self.run, "delete-line", str(line.id)
            )
            for room, line in reports.latest_chat(self._club, own_tables.__contains__)
        }
        if not choices:
            raise GuestRefused("nothing has been said yet")
        choose(self._app, "Delete a line", choices)

    def rule_on(self, id: int) -> None:
        result = self._club.results.get(id)
        is_void = result.ruling is Ruling.VOID
        choices: Choices = {
            f"Give it to {player.label}": partial(self.run, "result", str(id), player.label)
            for player in (result.players if is_void else result.losers)
        }
        if not is_void:
            choices["Void it"] = partial(self.run, "void", str(id))
        choose(self._app, f"Game {id}: {result}", choices)

    def choose_tournament(self) -> None:
        listed = {each.name: each for each in reversed(self._club.director.listed())}
        choices: Choices = {
            f"{each.name}, {each.status}": partial(self.run_tournament, each)
            for each in reversed(listed.values())
        }
        if not choices:
            raise GuestRefused("there is no tournament yet; n on the tournaments page makes one")
        choose(self._app, "Run a tournament", choices)

    def run_tournament(self, tournament: Tournament) -> None:
        name = tournament.name
        if self._club.director.find(name).id != tournament.id:
            raise GuestRefused("a later tournament has this name")
        choices: Choices = {}
        if tournament.stage is Stage.SIGN_UP:
            if tournament.is_live and not tournament.is_checking_in:
                choices["Open the check-in"] = partial(self.run, "check-in", name)
            choices["Start"] = partial(self.run, "start", name)
        if tournament.is_open:
            choices["Enter a player…"] = partial(self.ask, "enter", name)
            if tournament.active:
                choices["Drop a player…"] = partial(self._choose_no_show, tournament)
        choices["Export its games"] = partial(self.export, "export", name)
        choices["Export its standings"] = partial(self.export, "standings", name)
        choose(self._app, name, choices)

    def _choose_no_show(self, tournament: Tournament) -> None:
        choices: Choices = {}
        for member in map(self._club.members.get, tournament.active):
            drop = partial(self.run, "drop", tournament.name, member.name)
            text = f"{member.name} forfeits any game in progress, and gets no more."
            where = "" if self._club.online.connections_of(member.id) else " (not here)"
            choices[member.name + where] = partial(confirm, self._app, "Drop", text, drop)
        choose(self._app, "Drop a player", choices)

    def export(self, *words: str) -> None:
        folder, is_csv = self._club.store.folder, words[0] == "standings"
        path = files.new_path(folder / "exports", words[0], ".csv" if is_csv else ".sgf")
        text = (
            f"It is in the club's folder on the host, as exports/{path.name}.\n\n"
            f"For a copy of your own, add this to your ssh command:\nclub {shlex.join(words)}"
        )
        write = partial(files.write_export, folder, words, path)
        self._write(write, commands.export_note(words), text)

    def back_up(self) -> None:
        folder = self._club.store.folder
        path = files.new_path(folder / "backups", "club", ".sqlite3")
        text = f"It is in the club's folder on the host, as backups/{path.name}."
        self._write(partial(back_up, folder, path), f"Backed up the club to {path.name}.", text)

    def _write(self, write: Callable[[], None], note: str, text: str) -> None:
        organiser = Organiser(self._club, self._guest)

        async def in_the_background() -> None:
            try:
                await asyncio.to_thread(write)
            except HexError as problem:
                self._app.say(sentence(str(problem).replace(str(self._club.store.folder), "…")))
            else:
                self._app.say("")
                self._app.show_notice(organiser.note(note).rstrip("."), text)

        self._app.say("Writing…")
        self._app.run_worker(in_the_background())
