"""The parts of the benchmark. Each times its own commands, and returns its targets."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles

from common.programs import ROOT

from . import WORK, events, hyperscan_peer, pack, traffic
from .calls import calls
from .hard_texts import TO_CYRILLIC, english, hard_texts
from .hook import hook_times
from .larger_pack import extra_rules, new_words, own_words
from .targets import Target, duration, ratio
from .timing import Job, Sample, command, difference, interleave
from .watch import saves

MEMORY_LIMIT_MB = 300
LONG_TEXT, HUGE_TEXT, SAMPLE = 3_000_000, 30_000_000, 785_000
# A hard text is repeated until its scan stands out from the noise of start-up.
MEASURABLE_SECONDS = 0.25
MOST_COPIES = 12
TESTS_FAILED, INCOMPLETE = 1, 2
GREETING = "The weather is fine today."


@dataclass
class Bench:
    atrx: Path
    package: Path
    traffic: Path
    rule: Path
    repeats: int

    @property
    def official(self) -> Path:
        return self.package / "rules"

    @cached_property
    def rules(self) -> list[pack.Rule]:
        return pack.read_rules(self.official)

    @cached_property
    def one_message(self) -> Path:
        return traffic.write(WORK / "one-message.jsonl", [traffic.result(0, GREETING)])

    def scan(self, log: Path, *options: str | Path, accept: tuple[int, ...] = (0,)) -> Job:
        fixed = ("--no-config", "--format", "jsonl", "--rules")
        return command([self.atrx, "scan", log, *fixed, self.official, *options], accept)

    def scans(self, name: str, *options: str | Path) -> dict[str, Job]:
        """The two runs whose difference is the scan past start-up."""
        return {
            name: self.scan(self.traffic, *options),
            f"{name} start": self.scan(self.one_message, *options),
        }

    def reference(self, *arguments: str | Path) -> Job:
        return command(["node", self.package / "dist" / "cli.js", *arguments])


def past_start(samples: dict[str, Sample], name: str) -> float:
    return difference(samples[name], samples[f"{name} start"])


def memory(name: str, sample: Sample) -> Target:
    return Target(f"Memory: {name}", "", sample.peak_bytes / 1e6, "at most", MEMORY_LIMIT_MB, " MB")


def scan(bench: Bench) -> list[Target]:
    contents = events.contents(bench.traffic)
    database = hyperscan_peer.database(pack.patterns(bench.rules), WORK)
    jobs: dict[str, Job] = {"peer": lambda: Sample(hyperscan_peer.scan_seconds(database, contents))}
    jobs["default"] = bench.scan(bench.traffic, "--jobs", "1")
    jobs |= bench.scans("compat", "--jobs", "1", "--compat")
    got = interleave(jobs, bench.repeats)
    compat = past_start(got, "compat")
    return [
        ratio("Scan under --compat: Hyperscan / atrx", got["peer"].seconds, compat, "at least", 8),
        memory("scan, one thread", got["default"]),
    ]


def start(bench: Bench) -> list[Target]:
    event = WORK / "one-event.json"
    event.write_text(json.dumps([{"type": "tool_response", "content": GREETING}]))
    peer = bench.reference("scan", event, "--no-report", "--json", "--rules", bench.official)
    got = interleave({"atrx": bench.scan(event), "peer": peer}, bench.repeats)
    return [ratio("Cold start: reference / atrx", got["peer"].seconds, got["atrx"].seconds, "at least", 4)]


def test(bench: Bench) -> list[Target]:
    jobs = {
        "peer": bench.reference("test", bench.rule),
        # Some of the official pack's evasion labels are wrong, which fails its run.
        "pack": command([bench.atrx, "test", bench.official], (0, TESTS_FAILED)),
        "rule": command([bench.atrx, "test", bench.rule, "--rules", bench.official], (0, TESTS_FAILED)),
        "save": saves(bench.atrx, bench.official),
    }
    got = interleave(jobs, bench.repeats)
    peer = got["peer"].seconds
    return [
        ratio("Test: reference, one rule / atrx, whole pack", peer, got["pack"].seconds, "at least", 1),
        ratio(
            "Test: reference, one rule / atrx, it against the pack", peer, got["rule"].seconds, "at least", 5
        ),
        ratio(
            "Test: whole pack / a save under --watch", got["pack"].seconds, got["save"].seconds, "at least", 4
        ),
        memory("test, whole pack", got["pack"]),
    ]


def cliff(bench: Bench, kind: str, text: str) -> Target:
    def job(name: str, texts: list[str]) -> Job:
        log = traffic.write(WORK / f"{name}.jsonl", (traffic.result(*each) for each in enumerate(texts)))
        return bench.scan(log, "--jobs", "1", accept=(0, INCOMPLETE))

    empty = bench.scan(bench.one_message, "--jobs", "1")
    trial = job("long", [text])().seconds - empty().seconds
    copies = math.ceil(MEASURABLE_SECONDS / max(trial, MEASURABLE_SECONDS / MOST_COPIES))
    tenths = [text[index * len(text) // 10 : (index + 1) * len(text) // 10] for index in range(10)]
    jobs = {"long": job("long", [text] * copies), "short": job("short", tenths * copies), "start": empty}
    got = interleave(jobs, bench.repeats)
    long, short = (difference(got[name], got["start"]) / copies for name in ("long", "short"))
    fault = "out of budget" if any(sample.status == INCOMPLETE for sample in got.values()) else ""
    return ratio(f"3 MB / 0.3 MB of {kind}", long, short / 10, "at most", 12, fault)


def cliffs(bench: Bench) -> list[Target]:
    return [cliff(bench, kind, text) for kind, text in hard_texts(pack.words(bench.rules), LONG_TEXT).items()]


def texts(bench: Bench) -> list[Target]:
    text = english(LONG_TEXT)
    jobs = {"start": bench.scan(bench.one_message, "--jobs", "1")}
    for name, written in {"english": text, "cyrillic": text.translate(TO_CYRILLIC)}.items():
        jobs[name] = bench.scan(
            traffic.write(WORK / f"{name}.jsonl", [traffic.result(0, written)]), "--jobs", "1"
        )
    got = interleave(jobs, bench.repeats)
    cyrillic, latin = (difference(got[name], got["start"]) for name in ("cyrillic", "english"))
    return [ratio("3 million characters: Cyrillic / English", cyrillic, latin, "at most", 4)]


def huge(bench: Bench) -> list[Target]:
    """The worst of some texts that change when they are normalised, as a call and as a result."""
    text, worst = english(HUGE_TEXT // 10).replace(". ", "…\n"), (0.0, "")
    base = bench.scan(bench.one_message, "--jobs", "1")().peak_bytes
    for written in (text * 10, text.translate(TO_CYRILLIC) * 6):
        for message in (traffic.result(0, written), traffic.call(0, "write", {"text": written})):
            log = traffic.write(WORK / "huge.jsonl", [message])
            added, size = bench.scan(log, "--jobs", "1")().peak_bytes - base, log.stat().st_size
            worst = max(worst, (added / size, f"{added / 1e6:.0f} MB / {size / 1e6:.0f} MB"))
    return [Target("Memory for one huge message / its size", worst[1], worst[0], "at most", 5)]


def match(bench: Bench) -> list[Target]:
    files = sorted(bench.official.rglob("*.yaml"))[::9]
    text, sample = "".join(file.read_text(encoding="utf-8") for file in files)[:SAMPLE], WORK / "sample.txt"
    sample.write_text(text, encoding="utf-8")
    jobs = {
        "match": command([bench.atrx, "match", "--file", sample, "--rules", bench.official]),
        "scan": bench.scan(traffic.write(WORK / "sample.jsonl", [traffic.result(0, text)])),
    }
    got = interleave(jobs, bench.repeats)
    name = f"{len(text) // 1000} KB of attacks: match / scan"
    return [ratio(name, got["match"].seconds, got["scan"].seconds, "at most", 3)]


def rules(bench: Bench) -> list[Target]:
    vocabularies = {"new words": new_words, "the pack's words": own_words}
    jobs = bench.scans("one", "--jobs", "1")
    for name, vocabulary in vocabularies.items():
        jobs |= bench.scans(name, "--jobs", "1", "--rules", extra_rules(bench.rules, vocabulary, WORK))
    got = interleave(jobs, bench.repeats)
    title = f"Scan: {10 * len(bench.rules):,} rules / {len(bench.rules):,}"
    one = past_start(got, "one")
    return [ratio(f"{title}, {name}", past_start(got, name), one, "at most", 3) for name in vocabularies]


def memory_growth(what: str, large: Sample, small: Sample, most: float) -> Target:
    sizes = f"{large.peak_bytes / 1e6:.0f} MB / {small.peak_bytes / 1e6:.0f} MB"
    return Target(what, sizes, large.peak_bytes / small.peak_bytes, "at most", most)


def sessions(bench: Bench) -> list[Target]:
    def job(log: Path) -> Job:
        fixed = ("--no-config", "--format", "jsonl", "--jobs", "1")
        return command([bench.atrx, "scan", log, *fixed, "--rules", ROOT / "rules"], (0,))

    def errands(name: str, sessions: int, calls: int) -> Job:
        return job(traffic.write(WORK / f"{name}.jsonl", traffic.errands(sessions, calls)))

    jobs = {"traffic": job(bench.traffic), "start": job(bench.one_message)}
    jobs |= {"few": errands("few-sessions", 7_000, 4), "many": errands("many-sessions", 70_000, 4)}
    jobs |= {"short": errands("short-session", 1, 10_000), "long": errands("long-session", 1, 100_000)}
    for name, count in (("few tools", 5_000), ("many tools", 50_000)):
        jobs[name] = job(traffic.write(WORK / f"{count}-tools.jsonl", [traffic.tool_list(count)]))
    got = interleave(jobs, min(bench.repeats, 5))
    seconds = {name: difference(sample, got["start"]) for name, sample in got.items()}
    size = bench.traffic.stat().st_size / 1e6
    speed = size / seconds["traffic"] if seconds["traffic"] > 0 else math.nan

    def tenfold(what: str, large: str, small: str) -> Target:
        return ratio(what, seconds[large], seconds[small], "at most", 12)

    return [
        Target(
            "Built-in pack, one thread",
            f"{size:.1f} MB / {duration(seconds['traffic'])}",
            speed,
            "at least",
            20,
            " MB/s",
        ),
        tenfold("70,000 sessions open at once / 7,000", "many", "few"),
        memory_growth("Memory: 70,000 sessions open at once / 7,000", got["many"], got["few"], 1.2),
        tenfold("One session: 100,000 calls / 10,000", "long", "short"),
        Target(
            "Memory: one session of 100,000 calls", "", got["long"].peak_bytes / 1e6, "at most", 300, " MB"
        ),
        tenfold("A list of 50,000 tools / 5,000", "many tools", "few tools"),
    ]


def proxy(bench: Bench) -> list[Target]:
    record = WORK / "record.jsonl"
    flags = ("--policy", "builtin", "--blocking", "--record", record)
    before = (bench.atrx, "proxy", *flags, "--")
    jobs = {"direct": calls((), 3_000), "few": calls(before, 3_000)}
    got = interleave(jobs, min(bench.repeats, 3))
    # The proxy's memory is full before the first of these ends.
    full, longer = calls(before, 200_000)(), calls(before, 600_000)()
    record.unlink()
    added = difference(got["few"], got["direct"])
    times = " / ".join(f"{got[name].seconds * 1e6:.0f} µs" for name in ("few", "direct"))
    return [
        Target("Proxy: time added to a call", times, added * 1e6, "at most", 1000, " µs"),
        memory_growth("Memory: 600,000 calls through the proxy / 200,000", longer, full, 1.2),
    ]


def hook(bench: Bench) -> list[Target]:
    times = hook_times(bench.atrx, bench.traffic, 1_000, 200)

    def row(when: str, seconds: list[float]) -> Target:
        # Of twenty hooks, nineteen take no longer than this.
        slow = quantiles(seconds, n=20)[-1]
        name = f"Hook {when} a call, after 1,000 calls"
        return Target(name, f"median {duration(median(seconds))}", slow * 1000, "at most", 20, " ms")

    return [
        row("before", times.before),
        row("after", times.after),
        Target("Hook: that session's files", "", times.state_bytes / 1e6, "at most", 12, " MB"),
    ]


PARTS: dict[str, Callable[[Bench], list[Target]]] = {
    part.__name__: part
    for part in (scan, start, test, texts, huge, match, cliffs, rules, sessions, proxy, hook)
}
