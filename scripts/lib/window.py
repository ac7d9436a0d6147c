"""The real window under Xvfb: its start, its memory, its rest and its frames."""

import os
import re
import statistics
import time
from collections.abc import Callable

from .harness import DIRECT, RELAYED, Pixels, Program, Harness, keys, quantile, row, run, table, until, window_of

SECONDS = int(os.environ.get("SECONDS_EACH", 30))
# Mesa's no-op driver takes the software rasteriser out, and leaves our share.
TRACED = {"GALLIUM_NOOP": "1", "RUST_LOG": "networmrace::app::screens::stats=trace"}
FRAMES = [f"{preset}:{worms}:above" for preset in ("party", "circuit", "arena") for worms in (2, 8, 64)]
FRAMES += ["smallest:8:above", "largest:8:above", "largest:64:above"]
FRAMES += [f"{preset}:16:chase" for preset in ("party", "circuit", "arena")]


def start_ms(screen: Pixels, launch: Callable[[], Program]) -> float:
    """Until the first frame is on the screen. The game's is its title, which takes keys at once."""
    until("the last window goes", lambda: not screen[540, 400] & 0xFFFFFF)
    began, program = time.perf_counter(), launch()
    until("a window shows", lambda: screen[540, 400] & 0xFFFFFF, every_s=0.001)
    took_ms = (time.perf_counter() - began) * 1000
    program.stop()
    return took_ms


def percent_at_rest(program: Program) -> str:
    time.sleep(6)
    return f"{statistics.mean(program.cpu_ms_a_second(5)) / 10:.2f}%"


def window() -> None:
    table("Measures", "Result", "An empty eframe app", "Target")
    with Harness() as harness:
        screen = harness.display(1920, 1080)
        pairs = [(start_ms(screen, harness.game), start_ms(screen, lambda: harness.example("empty"))) for _ in range(15)]
        row("From start to the title, median of 15", *(f"{statistics.median(ms):.0f} ms" for ms in zip(*pairs)), "50 ms more")
        empty = harness.example("empty")
        idle, empty_mib = percent_at_rest(empty), empty.memory_mib()
        empty.stop()
        title = harness.game()
        row("CPU at the title", percent_at_rest(title), idle, "1%")
        title.stop()
        harness.write("settings.toml", "ask_before_joining = false")
        host = harness.game("host")
        window_of(host)
        time.sleep(1)
        harness.bots(DIRECT, 7, 60)
        row("CPU hosting a lobby of 8", percent_at_rest(host), idle, "1%")
        run("xdotool", "windowminimize", window_of(host))
        row("The same, minimised", percent_at_rest(host), idle, "1%")
    for preset in ("party", "circuit", "arena"):
        with Harness() as harness:
            harness.display(1920, 1080)
            harness.write("settings.toml", "always_ready = true")
            harness.serve("--preset", preset)
            game = harness.game("join", DIRECT)
            harness.bots(DIRECT, 7, SECONDS + 5)
            time.sleep(8)
            most_mib = max(time.sleep(1) or game.memory_mib() for _ in range(SECONDS - 8))
            row(f"Most memory in a game of 8, {preset}", f"{most_mib:.0f} MiB", f"{empty_mib:.0f} MiB", "40 MiB more")


def frames_ms(log: str, screen: str) -> list[float]:
    return [float(ms) for ms in re.findall(rf"A frame of {screen} took ([\d.]+) ms", log)]


def spread(ms: list[float]) -> str:
    return f"{quantile(ms, 50):.2f} / {quantile(ms, 99):.2f}"


def frames() -> None:
    """FRAMES picks cases, such as arena:16:chase."""
    table("Preset", "Worms", "Camera", "First quarter, median / p99, ms", "Last quarter", "All", "Worst", "Worst in a resize")
    with Harness() as harness:
        harness.display(1920, 1080)
        empty = harness.example("empty", "timed", **TRACED).pin(1)
        window_of(empty)
        known = len(empty.favour().log())
        time.sleep(5)
        row("An empty eframe app", "", "", "", "", spread(frames_ms(empty.log()[known:], "Nothing")), "", "")
    for case in os.environ.get("FRAMES", " ".join(FRAMES)).split():
        preset, worms, camera = case.split(":")
        with Harness() as harness:
            harness.display(1920, 1080)
            harness.write("presets/smallest.toml", "field_width_px = 320\nmin_speed_px_s = 40")
            harness.write("presets/largest.toml", "field_width_px = 4096")
            harness.write("settings.toml", f"always_ready = true\nchase_camera = {camera == 'chase'}")
            others = [harness.serve("--preset", preset), harness.link(SECONDS + 9, "--rtt", 150)]
            game = harness.game("join", RELAYED, **TRACED).pin(1)
            window_of(game)
            game.favour()
            for other in [*others, harness.bots(DIRECT, int(worms) - 1, SECONDS + 9)]:
                other.pin(0)
            keys("F11")
            time.sleep(SECONDS)
            ms = frames_ms(game.log(), "Round")
            keys("F11", "F11", "F11", "F11")
            resizing = frames_ms(game.log(), "Round")[len(ms) :]
            quarter = len(ms) // 4
            row(preset, worms, camera, spread(ms[:quarter]), spread(ms[-quarter:]), spread(ms), f"{max(ms):.1f}", f"{max(resizing, default=0):.1f}")


def stirred(game: Program, screen: str) -> str:
    """A menu draws only when something happens, so the pointer is moved over it."""
    time.sleep(1)
    game.favour()
    known = len(game.log())
    run("xdotool", *(word for step in range(120) for word in ("mousemove", 600 + 5 * step, 300 + 4 * step, "sleep", 0.01)))
    return spread(frames_ms(game.log()[known:], screen))


def screens() -> None:
    table("Screen", "A frame, median / p99, ms")
    with Harness() as harness:
        harness.display(1920, 1080)
        harness.write("settings.toml", "ask_before_joining = false\nreduced_motion = true")
        replays = harness.write("replays/.keep", "").parent
        for nth in range(2000):
            run("cp", "tests/replays/format-1-party.wormreplay", replays / f"{nth}.wormreplay")
        game = harness.game(**TRACED)
        window_of(game)
        keys("F11")
        row("Title", stirred(game, "Title"))
        keys("F1")
        row("Help", stirred(game, "Help"))
        keys("Escape", *["Tab"] * 6, "Return")
        row("2,000 replays", stirred(game, "Replays"))
        game.stop()
        game = harness.game("replay", "tests/replays/format-1-arena.wormreplay", **TRACED)
        window_of(game)
        keys("F11")
        row("A replay", stirred(game, "Replay"))
        game.stop()
        game = harness.game("host", **TRACED)
        window_of(game)
        keys("F11")
        for players, more in [(2, 1), (8, 6), (64, 56)]:
            harness.bots(DIRECT, more, 60).pin(0)
            row(f"Lobby of {players}", stirred(game, "Lobby"))
