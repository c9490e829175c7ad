"""The last release's own benchmark, taken from git and run in a process of its own."""

import re
import subprocess
import sys
from pathlib import Path

COMMIT = "53c469b"
_FORMER_DEPENDENCIES = ["authres", "css-inline==0.28.0"]


def released_figures(stage, part, scale):
    """The values by their measures. Empty where there is no git history, as in a download."""
    folder = stage.folder / "released"
    if not folder.exists():
        archive = subprocess.run(
            ["git", "archive", COMMIT], cwd=Path(__file__).parents[2], capture_output=True
        )
        if archive.returncode:
            return {}
        folder.mkdir()
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        install = ["-m", "uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", folder]
        subprocess.run([sys.executable, *install, *_FORMER_DEPENDENCIES], check=True)
    store = "postgresql" if stage.postgres else "sqlite"
    command = [sys.executable, "-m", "tests.bench", part, "--scale", str(scale), "--store", store]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    figures = re.findall(r"^\| (.+?) \| ([\d.]+) ", run.stdout, re.MULTILINE)
    assert figures, run.stderr
    return {measure: float(value) for measure, value in figures}
