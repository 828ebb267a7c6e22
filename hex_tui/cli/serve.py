"""`hex-tui serve`: host a club over SSH."""

import argparse
import asyncio
import contextlib
import getpass
import logging
import os
import signal
import socket

from hex_tui.ai.weights import Networks
from hex_tui.cli.arguments import (
    Parser,
    UsageError,
    add_network_flag,
    count,
    seconds,
)
from hex_tui.cli.network_file import networks_for
from hex_tui.club.limits import Limits, is_loopback
from hex_tui.engine import HexError
from hex_tui.play.flags import add_game_flags, game_options, whole_number
from hex_tui.play.options import GameOptions
from hex_tui.server.admission import Admission, KeyFile
from hex_tui.server.garbage import collect_young_objects
from hex_tui.server.host import Host
from hex_tui.storage.files import data_folder


def _parser() -> Parser:
    parser, usual = Parser("serve"), Limits()
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    add("--port", type=whole_number, default=2222, help="default: 2222")
    add("--authorized-keys", metavar="FILE", help="admit these public keys, and the members")
    add(
        "--password",
        nargs="?",
        const="",
        help="admit this password (alone: ask; or set HEX_TUI_PASSWORD)",
    )
    add("--public", action="store_true", help="admit anyone who can reach the address")
    add_network_flag(parser)
    add_game_flags(parser)
    add = parser.add_argument_group("limits").add_argument
    add("--max-connections", type=count, default=usual.connections, metavar="N")
    add("--max-per-address", type=count, metavar="N")
    add("--max-tables", type=count, default=usual.tables, metavar="N")
    add("--max-new-members", type=count, default=usual.new_members.address, metavar="N",
        help="from one address in a day")  # fmt: skip
    add("--computers", type=count, default=usual.computers, metavar="N", help="worker processes")
    add("--login-seconds", type=seconds, default=usual.login_seconds, metavar="S")
    add("--idle-seconds", type=seconds, default=usual.idle_seconds, metavar="S")
    add = parser.add_argument_group("waits").add_argument
    for name, words in (
        ("claim", "before a game can be claimed from a player who has left"),
        ("first_move", "for a first move in a live game with a clock"),
        ("break", "between the rounds of a live tournament"),
    ):
        default = getattr(usual, f"{name}_seconds")
        flag, words = f"--{name.replace('_', '-')}-seconds", f"{words} (default: {default})"
        add(flag, type=seconds, default=default, metavar="S", help=words)
    return parser


def _admission(flags: argparse.Namespace) -> Admission:
    keys, password = None, flags.password
    if flags.authorized_keys is not None:
        try:
            keys = KeyFile(flags.authorized_keys)
        except HexError as error:
            raise UsageError(str(error)) from None
    # Taken out of the environment, so that worker processes do not inherit it.
    from_environment = os.environ.pop("HEX_TUI_PASSWORD", None)
    if password is None:
        password = from_environment
    elif not password and os.isatty(0):
        password = getpass.getpass("Password for guests: ")
    if password == "":
        raise UsageError("the password is empty")
    admission = Admission(keys, password)
    if flags.public and not admission.is_open:
        raise UsageError("--public admits anyone, so it cannot go with keys or a password")
    if admission.is_open and not flags.public and not is_loopback(flags.host):
        raise UsageError(
            f"--host {flags.host!r} needs --authorized-keys FILE, --password or --public"
        )
    return admission


async def _serve(
    flags: argparse.Namespace,
    options: GameOptions,
    limits: Limits,
    admission: Admission,
    networks: Networks,
) -> None:
    host, stopping = Host(data_folder() / "server", options, limits, admission), asyncio.Event()
    host.club.pool.networks = networks
    for number in (signal.SIGINT, signal.SIGTERM):
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    try:
        port = await host.listen(flags.host, flags.port)
        address = socket.gethostname() if flags.host in ("", "0.0.0.0", "::") else flags.host
        print(f"Hosting Hex on {flags.host} port {port}. Guests connect with:")
        print(f"  ssh -p {port} NAME@{address}")
        print(f"  ssh -t -p {port} NAME@{address} join TABLE")
        print(f"Host key: {host.key.get_fingerprint()} (ED25519)", flush=True)
        collecting = asyncio.create_task(collect_young_objects())
        await stopping.wait()
        collecting.cancel()
    finally:
        await host.close()


def run(arguments: list[str]) -> int:
    flags = _parser().parse_args(arguments)
    if not 0 <= flags.port <= 65535:
        raise UsageError(f"--port runs from 0 to 65535, not {flags.port}")
    limits = Limits(
        connections=flags.max_connections,
        per_address=flags.max_per_address,
        tables=flags.max_tables,
        computers=flags.computers,
        login_seconds=flags.login_seconds,
        idle_seconds=flags.idle_seconds,
        new_members=Limits().new_members._replace(address=flags.max_new_members),
        claim_seconds=flags.claim_seconds,
        first_move_seconds=flags.first_move_seconds,
        break_seconds=flags.break_seconds,
    )
    options, admission = game_options(flags), _admission(flags)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("hex_tui").setLevel(logging.INFO)
    with networks_for(flags.network) as networks:
        asyncio.run(_serve(flags, options, limits, admission, networks))
    return 0
