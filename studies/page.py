"""Writing a study's page and pictures into docs/."""

import os
import platform
import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from arena.plots.figures import save

ROOT = Path(__file__).parents[1]
PAGES = ROOT / "docs" / "studies"

_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)])-(?=\d)")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """As Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    text = "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
    return _HYPHEN_AS_MINUS.sub("−", text)


def with_margin(bb_per_100: float | None, ci95: tuple[float, float] | None) -> str:
    if ci95 is None:
        return "too few hands"
    return f"{bb_per_100:+.0f} ± {(ci95[1] - ci95[0]) / 2:.0f}"


def hardware() -> str:
    """For a page of timings. Linux only."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return f"{os.cpu_count()} cores of an {processor}, with Python {platform.python_version()}"


def save_picture(figure: Figure, name: str) -> Path:
    (path,) = save(figure, ROOT / "docs" / "images", name)
    return path


def _wrapped(paragraph: str) -> str:
    if paragraph.startswith(("#", "|", "!", "- ")):
        return paragraph
    return textwrap.fill(paragraph, 100, break_long_words=False, break_on_hyphens=False)


def write_page(script: str, text: str, name: str = "", command: str = "") -> None:
    """`text` is Markdown that starts with its title. The script and its command go under that.

    The page has the script's name, and `make studies` as its command, unless these are given.
    """
    source = Path(script).relative_to(ROOT)
    command = command or f"make studies ONLY={source.stem}"
    title, body = text.split("\n\n", 1)
    stamp = f"`{command}` runs [{source}](../../{source}), which writes this page."
    page = PAGES / f"{name or source.stem.replace('_', '-')}.md"
    paragraphs = [title, stamp, *body.strip().split("\n\n")]
    page.write_text("\n\n".join(map(_wrapped, paragraphs)) + "\n", encoding="utf-8")
    print(f"Wrote {page}")
