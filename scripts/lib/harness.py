"""Servers, bad links, bots and windows, for the scripts that measure or try the real executable. Linux only."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ.get("BUILT", ROOT / "target/release"))
GAME = os.environ.get("GAME", str(BUILT / "networmrace"))
RELAY = os.environ.get("RELAY", str(BUILT / "examples/relay"))
DIRECT, RELAYED = "127.0.0.1:5000", "127.0.0.1:5001"
BAD_LINK = ("--rtt", 150, "--jitter", 15, "--loss", 5)
Pixels = NDArray[np.uint32]


def prepare() -> None:
    """Builds, unless BUILT names a folder that has it all, and goes on in a network of its own. That needs root."""
    os.chdir(ROOT)
    if os.getpid() != 1:
        if "BUILT" not in os.environ:
            subprocess.run("cargo build --quiet --release --bins --examples".split(), check=True)
        os.execvp("unshare", ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", sys.executable, *sys.argv])
    run("ip", "link", "set", "lo", "up")
    os.environ.pop("WAYLAND_DISPLAY", None)


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def quantile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[min(len(values) * percent // 100, len(values) - 1)]


def until(what: str, is_done: Callable[[], object], seconds: float = 20, every_s: float = 0.05) -> float:
    """Returns how many seconds it took."""
    began = time.perf_counter()
    while not is_done():
        if time.perf_counter() > began + seconds:
            raise TimeoutError(what)
        time.sleep(every_s)
    return time.perf_counter() - began


class Program:
    def __init__(self, log: Path, command: Sequence[object], env: dict[str, str]) -> None:
        self.path = log
        with log.open("w") as file:
            self.process = subprocess.Popen([str(word) for word in command], stdout=file, stderr=file, env=os.environ | env)
        self.proc = Path(f"/proc/{self.process.pid}")

    def log(self) -> str:
        return self.path.read_text()

    def awaits(self, words: str, seconds: float = 20) -> float:
        known = len(self.log())
        return until(words, lambda: words in self.log()[known:], seconds)

    def report(self) -> dict[str, Any]:
        """Waits for its end, and gives its last line of JSON."""
        self.process.wait()
        return json.loads([line for line in self.log().splitlines() if line.startswith("{")][-1])

    def cpu_ms(self) -> float:
        return sum(int(path.read_text().split()[0]) for path in self.proc.glob("task/*/schedstat")) / 1e6

    def cpu_ms_a_second(self, seconds: int) -> list[float]:
        readings = [self.cpu_ms()] + [time.sleep(1) or self.cpu_ms() for _ in range(seconds)]
        return [max(0, after - before) for before, after in zip(readings, readings[1:])]

    def memory_mib(self) -> float:
        return int((self.proc / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def threads_and_files(self) -> tuple[int, int]:
        return len(os.listdir(self.proc / "task")), len(os.listdir(self.proc / "fd"))

    def pin(self, core: int) -> "Program":
        run("taskset", "-acp", core, self.process.pid)
        return self

    def favour(self) -> "Program":
        """Gives it real-time priority, so that its frames are not timed with other programs' work in them.

        Every thread gets it. A channel's reader yields to a writer that is halfway through a message, and a
        real-time thread never yields to an ordinary one.
        """
        run("chrt", "--all-tasks", "--fifo", "--pid", 1, self.process.pid)
        return self

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


class Harness(ExitStack):
    """All that is started on it ends with it."""

    def __init__(self) -> None:
        super().__init__()
        self.folder, self.started = Path(self.enter_context(tempfile.TemporaryDirectory())), 0

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name

    def start(self, *command: object, **env: str) -> Program:
        self.started += 1
        program = Program(self.folder / f"{self.started}.log", command, env)
        self.callback(program.stop)
        return program

    def game(self, *arguments: object, home: str = ".", **env: str) -> Program:
        return self.start(GAME, "--config-dir", self.folder / home, *arguments, **env)

    def example(self, name: str, *arguments: object, **env: str) -> Program:
        return self.start(BUILT / "examples" / name, *arguments, **env)

    def serve(self, *arguments: object) -> Program:
        server = self.game("serve", *arguments)
        until("the server starts", lambda: "Join at" in server.log())
        return server

    def link(self, seconds: int, *faults: object) -> Program:
        relay = self.start(RELAY, 5001, 5000, "--seconds", seconds, *faults)
        time.sleep(0.3)
        return relay

    def bots(self, address: str, count: int, seconds: float, *more: object) -> Program:
        return self.game("bots", address, "--count", count, "--seconds", seconds, "--json", *more)

    def display(self, width: int, height: int) -> Pixels:
        """Gives the screen's pixels, live."""
        os.environ["DISPLAY"] = ":7"
        self.start("Xvfb", ":7", "-screen", 0, f"{width}x{height}x24", "-noreset", "-nolock", "-nolisten", "unix", "-fbdir", self.folder).favour()
        time.sleep(1)
        self.start("openbox")
        time.sleep(0.7)
        # An XWD file: the header gives its own size and the number of 12-byte colours after it.
        header = struct.unpack(">20I", (self.folder / "Xvfb_screen0").read_bytes()[:80])
        return np.memmap(self.folder / "Xvfb_screen0", np.uint32, "r", header[0] + 12 * header[19], (height, width))


def window_of(program: Program) -> str:
    return run("xdotool", "search", "--sync", "--onlyvisible", "--pid", program.process.pid).split()[-1]


def keys(*names: str) -> None:
    for name in names:
        run("xdotool", "sleep", 0.3, "key", name)
