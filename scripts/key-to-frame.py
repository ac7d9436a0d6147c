#!/usr/bin/env python3
"""Times a key press to the first frame that shows the turn, in the real window, at three round trips.

It reads Xvfb's frame buffer, where a worm's pair of eyes swings round as it turns. Give it a mode,
such as circuit, to time a worm that turns on the spot there instead of a light cycle.
Needs a release build with the relay example, and: xvfb openbox libxtst6 python3-numpy
"""

import ctypes
import json
import os
import random
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

GAME = "target/release/networmrace"
RELAY = os.environ.get("RELAY", "target/release/examples/relay")
WIDTH, HEIGHT, TURNS, AROUND_PX = 1280, 760, 30, 40
LEFT_KEYCODE, RIGHT_KEYCODE = 113, 114
MODE = sys.argv[1] if len(sys.argv) > 1 else "survival"
PRESET = f"""mode = "{MODE}"
steering_style = "quantum"
turn_step_deg = 90
worm_width_px = 24
min_speed_px_s = 30
field_width_px = 2000
start_area_percent = 10
countdown_s = 1
"""

Pixels = NDArray[np.uint32]
xlib, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
xlib.XOpenDisplay.restype = ctypes.c_void_p


def start(stack: ExitStack, *command: str) -> None:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.terminate)
    time.sleep(0.7)


def eyes(pixels: Pixels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows, columns = np.nonzero(pixels & 0xFFFFFF == 0xFFFFFF)
    return rows, columns


def outline(pixels: Pixels) -> tuple[int, ...]:
    """Changes when the eyes turn. Only a light cycle moves meanwhile."""
    rows, columns = eyes(pixels)
    if MODE == "survival":
        return (int(np.ptp(rows) > np.ptp(columns)),)
    return tuple(int(end(along)) for along in (rows, columns, rows + columns, rows - columns) for end in (min, max))


def time_turn(display: ctypes.c_void_p, field: Pixels, keycode: int) -> tuple[float, int]:
    """The milliseconds, and the frames shown, up to and including the one with the turn."""
    row, column = (int(np.median(along)) for along in eyes(field))
    head = field[row - AROUND_PX : row + AROUND_PX, column - AROUND_PX : column + AROUND_PX]
    last, frames = head.copy(), 0
    before, pressed = outline(last), time.perf_counter()
    for is_down in (1, 0):
        xtest.XTestFakeKeyEvent(display, keycode, is_down, 0)
    xlib.XFlush(display)
    while outline(last) == before:
        if time.perf_counter() > pressed + 1:
            raise TimeoutError("the turn was never shown")
        time.sleep(0.0005)
        frames += not np.array_equal(last, now := head.copy())
        last = now
    return (time.perf_counter() - pressed) * 1000, frames


def measure(folder: Path, screen: Pixels, round_trip_ms: int) -> dict[str, float]:
    with ExitStack() as stack:
        start(stack, GAME, "--config-dir", str(folder), "serve", "--bind", "127.0.0.1", "--preset", "probe")
        start(stack, RELAY, "5001", "5000", "--rtt", str(round_trip_ms), "--seconds", "60")
        start(stack, GAME, "--config-dir", str(folder), "join", "127.0.0.1:5001")
        time.sleep(6)
        display, turns = ctypes.c_void_p(xlib.XOpenDisplay(None)), []
        for turn in range(TURNS):
            time.sleep(random.uniform(0.65, 0.8))
            turns.append(time_turn(display, screen[80:700, 20:1000], (LEFT_KEYCODE, RIGHT_KEYCODE)[turn % 2]))
    delays_ms, frames = zip(*turns)
    # Only a light cycle moves in every frame, so that frames can be counted.
    counts = {"median_frames": statistics.median(frames), "worst_frames": max(frames)} if MODE == "survival" else {}
    return {
        "round_trip_ms": round_trip_ms,
        "median_ms": round(statistics.median(delays_ms), 1),
        "worst_ms": round(max(delays_ms), 1),
        **counts,
    }


def main() -> None:
    os.chdir(Path(__file__).parent.parent)
    os.environ["DISPLAY"] = ":7"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "presets").mkdir()
        (folder / "presets/probe.toml").write_text(PRESET)
        (folder / "settings.toml").write_text("always_ready = true\n")
        start(stack, "Xvfb", ":7", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-noreset", "-fbdir", str(folder))
        start(stack, "openbox")
        # An XWD file: the header gives its own size and the number of 12-byte colours after it.
        header = struct.unpack(">20I", (folder / "Xvfb_screen0").read_bytes()[:80])
        offset = header[0] + 12 * header[19]
        screen = np.memmap(folder / "Xvfb_screen0", np.uint32, "r", offset, (HEIGHT, WIDTH))
        for round_trip_ms in (0, 100, 250):
            print(json.dumps(measure(folder, screen, round_trip_ms)), flush=True)


if __name__ == "__main__":
    main()
