"""`hex-tui serve`: host a club over SSH, and perhaps for browsers."""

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

WEB_PORT = 8080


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
    add("--web", nargs="?", type=whole_number, const=WEB_PORT, metavar="PORT",
        help=f"also serve pages, on loopback (default: {WEB_PORT})")  # fmt: skip
    add("--web-url", metavar="URL", help="the https address of a proxy in front of those pages")
    add_network_flag(parser)
    add_game_flags(parser)
    add = parser.add_argument_group("limits").add_argument
    add("--max-connections", type=count, default=usual.connections, metavar="N")
    add("--max-browsers", type=count, default=usual.browsers, metavar="N", help="open pages")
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
    if admission.is_open and not flags.public and (flags.web_url or not is_loopback(flags.host)):
        outward = "--web-url" if flags.web_url else f"--host {flags.host!r}"
        raise UsageError(f"{outward} needs --authorized-keys FILE, --password or --public")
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
    async with contextlib.AsyncExitStack() as doors:
        doors.push_async_callback(host.close)
        port, web_url = await host.listen(flags.host, flags.port), ""
        if flags.web is not None:
            from hex_tui.web.door import WebDoor

            doors.push_async_callback((door := WebDoor(host, flags.web_url)).close)
            web_port = await door.listen(flags.web)
            web_url = door.site.url
        host.club.set_web_url(web_url)
        address = socket.gethostname() if flags.host in ("", "0.0.0.0", "::") else flags.host
        banner = (
            f"Hosting Hex on {flags.host} port {port}. Guests connect with:\n"
            f"  ssh -p {port} NAME@{address}\n"
            f"  ssh -t -p {port} NAME@{address} join TABLE\n"
            f"Host key: {host.key.get_fingerprint()} (ED25519)\n"
        )
        if web_url:
            behind = f", by a proxy to 127.0.0.1:{web_port}" * bool(flags.web_url)
            banner += f"Browsers connect to {web_url}{behind}\n"
        print(banner, end="", flush=True)
        collecting = asyncio.create_task(collect_young_objects())
        await stopping.wait()
        collecting.cancel()


def run(arguments: list[str]) -> int:
    flags = _parser().parse_args(arguments)
    for flag, port in (("--port", flags.port), ("--web", flags.web or 0)):
        if not 0 <= port <= 65535:
            raise UsageError(f"{flag} runs from 0 to 65535, not {port}")
    if flags.web_url is not None:
        from hex_tui.web.site import public_origin

        flags.web = WEB_PORT if flags.web is None else flags.web
        if (origin := public_origin(flags.web_url)) is None:
            raise UsageError("--web-url is like https://hex.example.org, with no path")
        flags.web_url = origin
    limits = Limits(
        connections=flags.max_connections,
        browsers=flags.max_browsers,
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
