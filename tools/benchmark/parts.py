"""The parts of the benchmark. Each times its own commands, and returns its figures."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from . import WORK, events, hyperscan_peer, pack, traffic
from .calls import calls
from .figures import Figure, duration, ratio, size_ratio, speed
from .hard_texts import TO_CYRILLIC, english, hard_texts
from .hook import hook_times
from .larger_pack import extra_rules, new_words, own_words
from .timing import Job, Sample, command, difference, interleave
from .watch import saves

LONG_TEXT, HUGE_TEXT, SAMPLE = 3_000_000, 40_000_000, 785_000
# A hard text is repeated until its scan stands out from the noise of start-up.
MEASURABLE_SECONDS = 0.25
MOST_COPIES = 12
TESTS_FAILED = 1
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

    @property
    def packs(self) -> dict[str, str | Path]:
        return {"official": self.official, "built-in": "builtin"}

    def scan(self, log: Path, *options: str | Path, rules: str | Path = "", threads: int = 1) -> Job:
        """A scan with the official pack, unless other `rules` are given."""
        fixed = ("--no-config", "--format", "jsonl", "--jobs", str(threads))
        return command([self.atrx, "scan", log, *fixed, "--rules", rules or self.official, *options])

    def scans(
        self, name: str, *options: str | Path, rules: str | Path = "", threads: int = 1
    ) -> dict[str, Job]:
        """The two runs whose difference is the scan past start-up."""
        logs = {name: self.traffic, f"{name} start": self.one_message}
        return {key: self.scan(log, *options, rules=rules, threads=threads) for key, log in logs.items()}

    def reference(self, *arguments: str | Path) -> Job:
        return command(["node", self.package / "dist" / "cli.js", *arguments])


def past_start(samples: dict[str, Sample], name: str) -> float:
    return difference(samples[name], samples[f"{name} start"])


def memory(name: str, sample: Sample) -> Figure:
    return Figure(f"Memory: {name}", "", sample.peak_bytes / 1e6, " MB")


def scan(bench: Bench) -> list[Figure]:
    contents = events.contents(bench.traffic)
    database = hyperscan_peer.database(pack.patterns(bench.rules), WORK)
    jobs: dict[str, Job] = {"peer": lambda: Sample(hyperscan_peer.scan_seconds(database, contents))}
    jobs |= bench.scans("official") | bench.scans("compat", "--compat")
    jobs |= bench.scans("built-in", rules="builtin") | bench.scans("two", rules="builtin", threads=2)
    got = interleave(jobs, bench.repeats)
    peer, size = got["peer"].seconds, bench.traffic.stat().st_size
    official, builtin = past_start(got, "official"), past_start(got, "built-in")
    return [
        speed("Official pack", size, official),
        ratio("Official pack: Hyperscan / atrx", peer, official),
        ratio("Official pack: Hyperscan / atrx --compat", peer, past_start(got, "compat")),
        speed("Built-in pack", size, builtin),
        ratio("Built-in pack: one thread / two", builtin, past_start(got, "two")),
        *(memory(f"{name} pack", got[name]) for name in bench.packs),
    ]


def start(bench: Bench) -> list[Figure]:
    event, compiled = WORK / "one-event.json", WORK / "official.atrx"
    event.write_text(json.dumps([{"type": "tool_response", "content": GREETING}]))
    command([bench.atrx, "compile", bench.official, "--output", compiled])()
    jobs = {"peer": bench.reference("scan", event, "--no-report", "--json", "--rules", bench.official)}
    jobs |= {"yaml": bench.scan(event), "compiled": bench.scan(event, rules=compiled)}
    got = interleave(jobs, bench.repeats)
    peer, from_yaml, from_compiled = (got[name].cpu_seconds for name in jobs)
    return [
        ratio("CPU time to start: reference engine / atrx", peer, from_yaml),
        ratio("CPU time to start: from YAML / compiled", from_yaml, from_compiled),
    ]


def test(bench: Bench) -> list[Figure]:
    jobs = {
        "peer": bench.reference("test", bench.rule),
        # Some of the official pack's evasion labels are wrong, which fails its run.
        "pack": command([bench.atrx, "test", bench.official], (0, TESTS_FAILED)),
        "rule": command([bench.atrx, "test", bench.rule, "--rules", bench.official], (0, TESTS_FAILED)),
        "save": saves(bench.atrx, bench.official),
    }
    got = interleave(jobs, bench.repeats)
    peer, whole, rule, save = (got[name].seconds for name in jobs)
    return [
        ratio("Test one rule: reference engine / atrx", peer, rule),
        ratio("Test the whole pack / a save under --watch", whole, save),
        memory("test the whole pack", got["pack"]),
    ]


def cliff(bench: Bench, kind: str, text: str) -> Figure:
    def job(name: str, texts: list[str]) -> Job:
        results = (traffic.result(*each) for each in enumerate(texts))
        return bench.scan(traffic.write(WORK / f"{name}.jsonl", results))

    empty = bench.scan(bench.one_message)
    trial = job("long", [text])().seconds - empty().seconds
    copies = math.ceil(MEASURABLE_SECONDS / max(trial, MEASURABLE_SECONDS / MOST_COPIES))
    tenths = [text[index * len(text) // 10 : (index + 1) * len(text) // 10] for index in range(10)]
    jobs = {"long": job("long", [text] * copies), "short": job("short", tenths * copies), "start": empty}
    got = interleave(jobs, bench.repeats)
    long, short = (difference(got[name], got["start"]) / copies for name in ("long", "short"))
    return ratio(f"3 MB / 0.3 MB of {kind}", long, short / 10)


def cliffs(bench: Bench) -> list[Figure]:
    return [cliff(bench, kind, text) for kind, text in hard_texts(pack.words(bench.rules), LONG_TEXT).items()]


def texts(bench: Bench) -> list[Figure]:
    text = english(LONG_TEXT)
    jobs = {"start": bench.scan(bench.one_message)}
    for name, written in {"english": text, "cyrillic": text.translate(TO_CYRILLIC)}.items():
        jobs[name] = bench.scan(traffic.write(WORK / f"{name}.jsonl", [traffic.result(0, written)]))
    got = interleave(jobs, bench.repeats)
    cyrillic, latin = (difference(got[name], got["start"]) for name in ("cyrillic", "english"))
    return [ratio("3 million characters: Cyrillic / English", cyrillic, latin)]


def huge(bench: Bench) -> list[Figure]:
    """A call of prose that has to be unescaped, and that its ligature makes normalising change."""
    text = "\ufb01" + english(HUGE_TEXT // 10).replace(". ", '".\n') * 10
    log = traffic.write(WORK / "huge.jsonl", [traffic.call(0, "write", {"text": text})])
    figures = []
    for name, rules in bench.packs.items():
        peak, base = (bench.scan(each, rules=rules)().peak_bytes for each in (log, bench.one_message))
        figures.append(
            size_ratio(f"Memory for a huge call / its size, {name} pack", peak - base, log.stat().st_size)
        )
    return figures


def match(bench: Bench) -> list[Figure]:
    files = sorted(bench.official.rglob("*.yaml"))[::9]
    text, sample = "".join(file.read_text(encoding="utf-8") for file in files)[:SAMPLE], WORK / "sample.txt"
    sample.write_text(text, encoding="utf-8")
    jobs = {
        "match": command([bench.atrx, "match", "--file", sample, "--rules", bench.official]),
        "scan": bench.scan(traffic.write(WORK / "sample.jsonl", [traffic.result(0, text)])),
    }
    got = interleave(jobs, bench.repeats)
    return [
        ratio(f"{len(text) // 1000} KB of attacks: match / scan", got["match"].seconds, got["scan"].seconds)
    ]


def rules(bench: Bench) -> list[Figure]:
    vocabularies = {"new words": new_words, "the pack's words": own_words}
    jobs = bench.scans("one")
    for name, vocabulary in vocabularies.items():
        jobs |= bench.scans(name, "--rules", extra_rules(bench.rules, vocabulary, WORK))
    got = interleave(jobs, bench.repeats)
    title = f"{10 * len(bench.rules):,} rules / {len(bench.rules):,}"
    return [ratio(f"{title}, {name}", past_start(got, name), past_start(got, "one")) for name in vocabularies]


def sessions(bench: Bench) -> list[Figure]:
    def job(name: str, messages: Iterable[dict[str, Any]]) -> Job:
        return bench.scan(traffic.write(WORK / f"{name}.jsonl", messages), rules="builtin")

    logs = {
        "few": traffic.errands(7_000, 4),
        "many": traffic.errands(70_000, 4),
        "short": traffic.errands(1, 10_000),
        "long": traffic.errands(1, 100_000),
        "few-tools": [traffic.tool_list(5_000)],
        "many-tools": [traffic.tool_list(50_000)],
    }
    jobs = {name: job(name, messages) for name, messages in logs.items()}
    jobs["start"] = bench.scan(bench.one_message, rules="builtin")
    got = interleave(jobs, min(bench.repeats, 3))
    seconds = {name: difference(sample, got["start"]) for name, sample in got.items()}
    return [
        ratio("70,000 sessions open at once / 7,000", seconds["many"], seconds["few"]),
        size_ratio("Memory: 70,000 sessions / 7,000", got["many"].peak_bytes, got["few"].peak_bytes),
        ratio("One session: 100,000 calls / 10,000", seconds["long"], seconds["short"]),
        memory("one session of 100,000 calls", got["long"]),
        ratio("A list of 50,000 tools / 5,000", seconds["many-tools"], seconds["few-tools"]),
    ]


def proxy(bench: Bench) -> list[Figure]:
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
        Figure("Proxy: time added to a call", times, added * 1e6, " µs"),
        size_ratio("Memory: 600,000 calls through the proxy / 200,000", longer.peak_bytes, full.peak_bytes),
    ]


def hook(bench: Bench) -> list[Figure]:
    times = hook_times(bench.atrx, bench.traffic, 1_000, 200)

    def row(when: str, seconds: list[float]) -> Figure:
        # Of twenty hooks, nineteen take no longer than this.
        slow = quantiles(seconds, n=20)[-1]
        name = f"Hook {when} a call, after 1,000 calls"
        return Figure(name, f"median {duration(median(seconds))}", slow * 1000, " ms")

    return [row("before", times.before), row("after", times.after)]


Part = Callable[[Bench], list[Figure]]
# Each heading of the page has one table, which these parts fill.
SECTIONS: dict[str, tuple[Part, ...]] = {
    "Scanning": (scan, start, huge),
    "Writing rules": (test, match),
    "Guarding": (hook, proxy),
    "Larger inputs": (cliffs, texts, rules, sessions),
}
PARTS = [part.__name__ for parts in SECTIONS.values() for part in parts]
