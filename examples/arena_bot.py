#!/usr/bin/env python3
"""A Snake bot for snake-arena: it reads a frame, prints a direction, and repeats.

snake-arena play arena_bot.py normal
snake-arena join HOST:7000 arena_bot.py

Its answers go to stdout, so print anything else with `file=sys.stderr`.
"""

import json
import os
import random
import sys
from typing import Any

Cell = tuple[int, int]
Frame = dict[str, Any]

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def step(frame: Frame, cell: Cell, way: str) -> Cell:
    x, y = cell[0] + STEPS[way][0], cell[1] + STEPS[way][1]
    return (x % frame["cols"], y % frame["rows"]) if frame["wrap"] else (x, y)


def depth(frame: Frame, cell: Cell) -> int:
    """How far in from the edge a cell is. Off the board, it is negative."""
    x, y = cell
    return int(min(x, y, frame["cols"] - 1 - x, frame["rows"] - 1 - y))


def space(frame: Frame, start: Cell, solid: set[Cell], enough: int) -> int:
    """How many free cells can be reached from this one, counting up to `enough`."""
    rings = frame["round"]["inset"] if frame["round"] else 0
    found: set[Cell] = set()
    frontier = [start]
    while frontier and len(found) < enough:
        cell = frontier.pop()
        if cell not in found and cell not in solid and depth(frame, cell) >= rings:
            found.add(cell)
            frontier += [step(frame, cell, way) for way in STEPS]
    return len(found)


def choose(frame: Frame) -> str:
    """The way to the nearest fruit, among the safe ways that leave room for the snake."""
    me = next(snake for snake in frame["snakes"] if snake["id"] == frame["you"])
    bodies = [cell for snake in frame["snakes"] for cell in snake["body"]]
    solid = {(x, y) for x, y in bodies + frame["stones"]}
    risky = {(x, y) for x, y in frame.get("hazards", [])}
    for rival in frame["snakes"]:
        # Only the longer snake lives through a head-on.
        if rival is not me and len(rival["body"]) >= len(me["body"]):
            risky |= {step(frame, rival["body"][0], way) for way in STEPS}

    def merit(way: str) -> tuple[int, bool, int]:
        x, y = step(frame, me["body"][0], way)
        room = space(frame, (x, y), solid, len(me["body"]))
        distances = [abs(x - fx) + abs(y - fy) for fx, fy in frame["fruit"]]
        return room, (x, y) not in risky, -min(distances, default=0)

    # Ties are broken at random, or it could circle in front of a wall for ever.
    return max(random.sample(list(STEPS), len(STEPS)), key=merit)


def main() -> None:
    # With the game's seed, the same game can be played again.
    random.seed(os.environ.get("SNAKE_SEED"))
    for line in sys.stdin:
        print(choose(json.loads(line)), flush=True)


if __name__ == "__main__":
    main()
