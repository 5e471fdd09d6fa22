"""Prints the licence notices of the crates that are built into the command and the wheel, on any platform."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from repository import ROOT

Package = dict[str, Any]
NOTICE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
RULE = "=" * 100


def dependencies() -> list[Package]:
    """Those of the wheel, which holds the command too. Tests and build scripts leave nothing in it."""
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    metadata = json.loads(subprocess.check_output(command, cwd=ROOT))
    packages = {package["id"]: package for package in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    waiting = [key for key, package in packages.items() if package["name"] == "atrx-python"]
    reached = set()
    while waiting:
        for edge in edges[waiting.pop()]:
            if edge["pkg"] not in reached and any(kind["kind"] is None for kind in edge["dep_kinds"]):
                reached.add(edge["pkg"])
                waiting.append(edge["pkg"])
    others = reached - set(metadata["workspace_members"])
    return sorted(
        (packages[key] for key in others), key=lambda package: (package["name"], package["version"])
    )


def notices(package: Package) -> list[str]:
    """Every notice in the crate, at any depth, since some hold a C library under a licence of its own."""
    files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
    found = [file for file in files if file.is_file() and file.suffix != ".rs" and NOTICE.match(file.name)]
    if found:
        return [file.read_text(encoding="utf-8", errors="replace").strip() for file in found]
    authors = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    return [f"By {authors}. The crate holds no notice; its source is at {package['repository']}."]


def main() -> None:
    users = defaultdict(list)
    for package in dependencies():
        for text in dict.fromkeys(notices(package)):
            users[text].append(f"{package['name']} {package['version']} ({package['license']})")
    parts = ["atrx is built with these crates. Each notice follows the crates that give it."]
    for text, names in users.items():
        parts += [RULE, "\n".join(names), text]
    sys.stdout.buffer.write(("\n\n".join(parts) + "\n").encode())


if __name__ == "__main__":
    main()
