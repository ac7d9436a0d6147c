"""Presses a key in the real window, and watches the frame buffer for the turn."""

import ctypes
import random
import statistics
import time

import numpy as np
from numpy.typing import NDArray

from .harness import RELAYED, Pixels, Harness, row, table

TURNS, AROUND_PX = 20, 40
LEFT_KEYCODE, RIGHT_KEYCODE = 113, 114
PRESET = """steering_style = "quantum"
turn_step_deg = 90
worm_width_px = 24
min_speed_px_s = 30
field_width_px = 2000
start_area_percent = 10
countdown_s = 1
"""

xlib, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
xlib.XOpenDisplay.restype = ctypes.c_void_p


def eyes(pixels: Pixels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows, columns = np.nonzero(pixels & 0xFFFFFF == 0xFFFFFF)
    return rows, columns


def has_turned(before: Pixels, now: Pixels, mode: str) -> bool:
    """A light cycle's eyes swing round. A standing worm's pupils jump, which a drifting camera does not imitate."""
    if mode == "survival":
        return len({np.ptp(rows) > np.ptp(columns) for rows, columns in (eyes(before), eyes(now))}) > 1
    return np.count_nonzero(np.abs((before & 0xFF).astype(int) - (now & 0xFF)) > 120) >= 6


def time_turn(display: ctypes.c_void_p, field: Pixels, keycode: int, mode: str) -> tuple[float, int]:
    """The milliseconds, and the frames shown, up to and including the one with the turn."""
    y, x = (int(np.median(along)) for along in eyes(field))
    head = field[y - AROUND_PX : y + AROUND_PX, x - AROUND_PX : x + AROUND_PX]
    last, frames = head.copy(), 0
    before, pressed = last, time.perf_counter()
    xtest.XTestFakeKeyEvent(display, keycode, 1, 0)
    xlib.XFlush(display)
    while not has_turned(before, last, mode):
        if time.perf_counter() > pressed + 1:
            raise TimeoutError("the turn was never shown")
        time.sleep(0.0005)
        frames += not np.array_equal(last, now := head.copy())
        last = now
    took_ms = (time.perf_counter() - pressed) * 1000
    xtest.XTestFakeKeyEvent(display, keycode, 0, 0)
    xlib.XFlush(display)
    return took_ms, frames


def measure(mode: str, round_trip_ms: int) -> None:
    with Harness() as harness:
        screen = harness.display(1280, 760)
        harness.write("presets/probe.toml", f'mode = "{mode}"\n{PRESET}')
        harness.write("settings.toml", "always_ready = true")
        harness.serve("--preset", "probe")
        harness.link(60, "--rtt", round_trip_ms)
        harness.game("join", RELAYED)
        # Past the countdown, and an arena's shield, which is as white as the eyes.
        time.sleep(9)
        display, turns = ctypes.c_void_p(xlib.XOpenDisplay(None)), []
        for turn in range(TURNS):
            time.sleep(random.uniform(0.65, 0.8))
            turns.append(time_turn(display, screen[130:700, 20:1000], (LEFT_KEYCODE, RIGHT_KEYCODE)[turn % 2], mode))
        xlib.XCloseDisplay(display)
    delays_ms, frames = zip(*turns)
    # Only a light cycle moves in every frame, so that frames can be counted.
    counted = f"{statistics.median(frames):.0f} / {max(frames)}" if mode == "survival" else ""
    row(mode, f"{round_trip_ms} ms", f"{statistics.median(delays_ms):.0f} / {max(delays_ms):.0f}", counted)


def keys() -> None:
    table("Mode", "Round trip", "Key to frame, median / worst, ms", "In frames")
    for mode, round_trip_ms in [("survival", 0), ("survival", 100), ("survival", 250), ("circuit", 250), ("arena", 250)]:
        measure(mode, round_trip_ms)
