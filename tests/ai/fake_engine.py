"""An engine that answers `genmove` from its arguments, and logs what it hears."""

import sys
import time

replies = iter(sys.argv[1:])
with open("heard.txt", "a", buffering=1) as heard:
    for line in sys.stdin:
        heard.write(line)
        reply = next(replies) if line.startswith("genmove") else ""
        if reply == "die":
            break
        time.sleep(600 * (reply == "hang"))
        print(
            "? unknown" if line.startswith("param") else f"chatter\n= {reply}",
            end="\n\n",
            flush=True,
        )
