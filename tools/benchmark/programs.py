"""Builds atrx, as it is and as it was released, and installs the reference."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target" / "bench"
RELEASED = "c0658fe1e3c5"  # Version 0.1.0.


class BenchError(Exception):
    """Something that the user can put right."""


def output_of(*command: str) -> str:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} ended with status {done.returncode}; see its message above")
    return done.stdout


def build_released() -> Path:
    folder = WORK / "released"
    if not (folder / "Cargo.lock").exists():
        output_of("git", "archive", "--prefix=released/", f"--output={WORK / 'released.tar'}", RELEASED)
        output_of("tar", "-xf", str(WORK / "released.tar"), "-C", str(WORK))
    return build_atrx(f"--manifest-path={folder / 'Cargo.toml'}", f"--target-dir={folder / 'target'}")


def build_atrx(*where: str) -> Path:
    flags = ("--quiet", "--release", "--locked", "--package=atrx", "--message-format=json-render-diagnostics")
    messages = output_of("cargo", "build", *flags, *where)
    built = (json.loads(line).get("executable") for line in messages.splitlines())
    return next(Path(path) for path in built if path and Path(path).stem == "atrx")


def install_reference() -> Path:
    """Returns the package's folder. tools/conformance holds the pin and the installer."""
    script = """
        const reference = await import("./tools/compare/pack/reference.mjs");
        await reference.importReference();
        console.log(reference.OFFICIAL_PACK);
    """
    return Path(output_of("node", "--input-type=module", "--eval", script).splitlines()[-1]).parent
