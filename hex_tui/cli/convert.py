"""`hex-tui convert`: write games in another format."""

from hex_tui.cli.arguments import Parser, complain
from hex_tui.cli.sources import add_source, for_each_game, print_sgf
from hex_tui.records.hexworld import write_link
from hex_tui.records.lines import left_out
from hex_tui.records.move_text import write_move_list
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.summary import write_json
from hex_tui.records.swap_forms import with_swap_form
from hex_tui.records.tree import Record


def run(arguments: list[str]) -> int:
    parser = Parser("convert")
    add_source(parser)
    parser.add_argument("--to", choices=("sgf", "hexworld", "text", "json"), default="sgf")
    parser.add_argument("--swap", choices=("pieces", "sides"), help="PlayHex imports pieces")
    flags = parser.parse_args(arguments)
    losses: dict[str, None] = {}

    def convert(record: Record) -> None:
        if flags.swap:
            record = with_swap_form(record, flags.swap == "pieces")
        if flags.to == "json":
            print(write_json(record))
        elif flags.to == "sgf":
            print_sgf(write_sgf(record))
        else:
            is_link = flags.to == "hexworld"
            print(write_link(record) if is_link else write_move_list(record).rstrip())
            losses.update(
                dict.fromkeys(["names"] * (is_link and any(record.names)) + left_out(record))
            )

    status = for_each_game(flags, convert)
    if losses:
        complain(f"note: {flags.to} cannot hold {', '.join(losses)}; sgf keeps everything")
    return status
