#!/usr/bin/env python3
"""A Snake bot: `python3 bot.py HOST:PORT`. Its arguments go to snake-client."""

import json
import random
import sys
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def choose(frame: dict[str, Any], head: list[int]) -> str:
    """The way to the nearest fruit, among the ways that do not crash at once."""
    cols, rows = frame["cols"], frame["rows"]
    inset = frame["round"]["inset"] if frame["round"] else 0
    solid = frame["stones"] + [cell for s in frame["snakes"] for cell in s["body"]]

    def cost(way: str) -> tuple[bool, int]:
        x, y = head[0] + STEPS[way][0], head[1] + STEPS[way][1]
        if frame["wrap"]:
            x, y = x % cols, y % rows
        inside = inset <= x < cols - inset and inset <= y < rows - inset
        distances = [abs(x - fx) + abs(y - fy) for fx, fy in frame["fruit"]]
        return not inside or [x, y] in solid, min(distances, default=0)

    # Ties are broken at random, or it could circle in front of a stone for ever.
    return min(random.sample(list(STEPS), len(STEPS)), key=cost)


def main() -> int:
    command = ["snake-client", "--json", *sys.argv[1:]]
    client = Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8")
    assert client.stdin and client.stdout
    with suppress(BrokenPipeError, KeyboardInterrupt), client:
        for line in client.stdout:
            frame = json.loads(line)
            me = next((s for s in frame["snakes"] if s["id"] == frame["you"]), None)
            word = choose(frame, me["body"][0]) if me else "respawn"
            print(word, file=client.stdin, flush=True)
    return client.wait()


if __name__ == "__main__":
    sys.exit(main())
