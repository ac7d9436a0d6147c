"""`serve` and `bots` on loopback, through a relay that delays and drops."""

import os
import re
import time

from .harness import BAD_LINK, DIRECT, RELAYED, Harness, quantile, row, run, table

SECONDS = int(os.environ.get("SECONDS_EACH", 30))


def traffic(preset: str, players: int, *faults: object) -> tuple[float, str]:
    with Harness() as harness:
        harness.serve("--preset", preset)
        relay = harness.link(SECONDS + 1, *faults)
        bots = harness.bots(RELAYED, players, SECONDS).report()
        assert (bots["joined"], bots["dropped"], bots["desyncs"]) == (players, 0, 0), bots
        return relay.report()["down_Bps"] / 1000, f"{bots['late_inputs']} of {bots['inputs']:,}"


def watched(preset: str, bots: tuple[str, int], after_s: int, for_s: int, *faults: object) -> dict[str, float]:
    with Harness() as harness:
        maps = []
        if preset == "noisy":
            folder = harness.write("maps/Noisy/map.toml", "line = [[500, 850], [850, 500], [500, 150], [150, 500]]").parent
            (folder / "noise").write_bytes(os.urandom(1_000_000))
            run("convert", "-size", "1000x1000", "-depth", 8, f"gray:{folder}/noise", folder / "background.png")
            preset, maps = "circuit", ["--map", "Noisy"]
        harness.serve("--preset", preset, *maps)
        harness.link(after_s + for_s + 2, *faults)
        harness.bots(*bots, after_s + for_s + 1)
        time.sleep(after_s)
        return harness.example("watch", RELAYED, "--seconds", for_s).report()


def load(players: int, *rooms: object) -> str:
    with Harness() as harness:
        server = harness.serve().pin(0)
        if players:
            harness.bots(DIRECT, players, SECONDS, *rooms).pin(1)
            time.sleep(8)
        cpu, memory = quantile(server.cpu_ms_a_second(SECONDS - 10 if players else 5), 75), server.memory_mib()
        server.stop()
        late = re.search(r"([\d.]+) ms at p99", server.log())
        return f"{cpu:.0f} ms/s, {memory:.1f} MiB" + (f", {late[1]} ms" if late else "")


def network() -> None:
    table("Preset", "Players", "Down, kB/s", "On a bad link", "Late inputs there", "Target")
    cases = [("classic", 8, "2.7 kB/s, 1%"), ("classic", 64, "7.5 kB/s, 1%"), ("circuit", 8, "2.7 kB/s, 1%"), ("arena", 8, "1%")]
    for preset, players, target in cases:
        (clean, _), (bad, late) = traffic(preset, players), traffic(preset, players, *BAD_LINK)
        row(preset, players, f"{clean:.1f}", f"{bad:.1f}", late, target)
    table("Measures", "Result", "Target")
    rival = watched("classic", (RELAYED, 8), 4, SECONDS - 5, "--rtt", 100)
    row("Error of a rival's drawn head at 100 ms, p99", f"{rival['error_px_p99']:.1f} px", "6, one width")
    # The watcher's picture stands still for the 3 s of the outage and then for its recovery.
    outage = watched("classic", (DIRECT, 12), 4, 12, "--rtt", 150, "--outage", 10, 3)
    row("In step again after a 3 s outage, at 150 ms", f"{outage['longest_stall_ms'] / 1000 - 3:.2f} s", "1 s")
    late = watched("classic", (DIRECT, 63), 26, 3, "--rtt", 150)
    row("From connecting to holding a 64-worm round 20 s old, at 150 ms", f"{late['first_round_after_ms'] / 1000:.2f} s", "1 s")
    sent = watched("noisy", (RELAYED, 7), 22, 6, "--rtt", 60, "--kbit-s", 4000)
    row("The same for a race whose 1 MB map shares 4 Mbit/s with 7 racers", f"{sent['first_round_after_ms'] / 1000:.1f} s", "")


def server() -> None:
    table("Server", "CPU, memory, and p99 from a tick being due until it is sent", "Target")
    row("Idle", load(0), "")
    row("8 players", load(8), "Half of DDNet's CPU")
    row("64 players", load(64), "")
    row("512 players in 64 rooms", load(512, "--rooms", 64), "500 ms/s, 200 MiB, 4 ms")
