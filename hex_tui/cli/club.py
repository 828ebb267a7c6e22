"""`hex-tui club`: the organiser's commands. A running server follows them within a second."""

import argparse
import contextlib
import sys
import time
from pathlib import Path

from hex_tui.cli.arguments import Parser
from hex_tui.club.keys import fingerprint_of
from hex_tui.club.members import Roster
from hex_tui.club.store.database import FILE_NAME
from hex_tui.club.store.store import Store
from hex_tui.engine import HexError
from hex_tui.storage.files import data_folder, reason
from hex_tui.text import columns


def _parser() -> Parser:
    parser = Parser("club")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=_Subcommand
    )
    for name, arguments, words in (
        ("list", "", "list the members"),
        ("rename", "NAME NEW", "rename a member, in their past games too"),
        ("ban", "NAME", "shut out a member and their keys"),
        ("unban", "NAME", "let them in again"),
        ("key", "NAME FILE", "replace all of a member's keys by this public key (- reads it)"),
        ("organiser", "NAME", "let a member run tournaments"),
        ("backup", "FILE", "copy the database; safe while the server runs"),
    ):
        command = commands.add_parser(name, help=words, words=words)
        for argument in arguments.split():
            command.add_argument(argument.lower(), metavar=argument)
        if name == "organiser":
            command.add_argument("--remove", action="store_true", help="make them a member again")
    return parser


class _Subcommand(Parser):
    def __init__(self, prog: str, words: str, **unused: object) -> None:
        super().__init__(prog.removeprefix("hex-tui "), words)


def _list(members: Roster) -> None:
    rows = [("Name", "Rating", "Games", "Keys", "Joined", "")]
    for member in members.everyone():
        joined = time.strftime("%Y-%m-%d", time.localtime(member.joined))
        role = "banned" if member.is_banned else "organiser" if member.is_organiser else ""
        keys = len(member.keys)
        rows.append((member.name, str(member.rating), str(member.games), str(keys), joined, role))
    print(*columns(rows), sep="\n")


def _public_key(source: str) -> str:
    try:
        with open(sys.stdin.fileno() if source == "-" else source, "rb") as file:
            return fingerprint_of(file.read(20_000).decode("utf-8-sig", "replace"))
    except OSError as error:
        raise HexError(f"cannot read {source}: {reason(error)}") from None


def _change(members: Roster, flags: argparse.Namespace) -> str:
    member = members.named(flags.name)
    match flags.command:
        case "rename":
            before = member.name
            members.rename(member, flags.new)
            return f"{before} is now {member.name}."
        case "ban":
            members.change(member, is_banned=True)
            return f"{member.name} is banned."
        case "unban":
            members.change(member, is_banned=False)
            return f"{member.name} is not banned."
        case "key":
            members.replace_keys(member, key := _public_key(flags.file))
            return f"{member.name}'s only key is now {key}."
        case _:
            members.change(member, is_organiser=not flags.remove)
            return f"{member.name} is {'not ' if flags.remove else ''}an organiser."


def run(arguments: list[str]) -> int:
    flags, folder = _parser().parse_args(arguments), data_folder() / "server"
    if not (folder / FILE_NAME).exists():
        raise HexError(f"there is no club in {folder}; run hex-tui serve, or set HEX_TUI_HOME")
    with contextlib.closing(Store(folder)) as store:
        members = Roster(store.members.load(), store.members.save)
        if flags.command == "backup":
            store.database.backup(Path(flags.file))
            print(f"Wrote {flags.file}.")
        elif flags.command == "list":
            _list(members)
        else:
            print(_change(members, flags))
    return 0
