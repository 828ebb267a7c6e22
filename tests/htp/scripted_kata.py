"""Stands in for KataHex: no swap, strict cell names, and analysis that streams.

It takes one JSON object of settings, and logs what it hears.
"""

import json
import sys
import threading

script = json.loads(sys.argv[1])
moves, analysing = iter(script.get("moves", [])), script.get("command", "kata-analyze")
LETTERS = [*"ABCDEFGHJKLMNOPQRSTUVWXYZ"]
LETTERS += [first + second for first in "ABC" for second in LETTERS]
cells, stones, stream, stopped = set(), set(), None, threading.Event()


def names(columns, rows):
    grid = [(x, y) for x in range(columns) for y in range(rows)]
    if script.get("doubled"):
        return {f"{LETTERS[2 * x + y + 1]}{2 * (rows - y)}" for x, y in grid}
    return {f"{chr(65 + x)}{y + 1}" for x, y in grid}


def report():
    for line in script["info"]:
        print(line, flush=True)
    while not stopped.wait(0.01):
        if script.get("repeats", True):
            print(script["info"][-1], flush=True)
    print(flush=True)


with open("heard.txt", "a", buffering=1) as heard:
    for line in sys.stdin:
        heard.write(line)
        if stream:
            stopped.set()
            stream.join()
            stream = None
        command, *arguments = line.split()
        reply = "="
        if command == "name":
            reply = f"= {script['name']}"
        elif command == "boardsize":
            cells, stones = names(*map(int, arguments)), set()
        elif command == "clear_board":
            stones = set()
        elif command == "play":
            reply = "=" if arguments[1].upper() in cells - stones else "? illegal move"
            stones.add(arguments[1].upper())
        elif command == "genmove":
            reply = f"= {next(moves)}"
        elif command == analysing:
            print("=", flush=True)
            if not script["info"]:
                sys.exit("out of memory")
            stopped.clear()
            stream = threading.Thread(target=report, daemon=True)
            stream.start()
            continue
        elif command not in ("time_settings", "time_left", "protocol_version"):
            reply = "? unknown command"
        print(reply, end="\n\n", flush=True)
