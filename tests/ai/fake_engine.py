"""An engine that answers `name` and `genmove` from its arguments, and logs what it hears."""

import sys
import time

replies = iter(sys.argv[1:])
with open("heard.txt", "a", buffering=1) as heard:
    for line in sys.stdin:
        heard.write(line)
        reply = next(replies) if line.startswith(("name", "genmove")) else ""
        if reply == "die":
            break
        time.sleep(600 * (reply == "hang"))
        refuses = line.startswith("param") or reply == "refuse"
        print("? unknown" if refuses else f"chatter\n= {reply}", end="\n\n", flush=True)
