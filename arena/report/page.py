"""`arena report`: one HTML file that needs nothing else."""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from arena.log.caveats import winrate_caveats
from arena.log.filters import Filters
from arena.log.manifest import RUN_FILE
from arena.log.reader import Log, open_log
from arena.report import field_sections, methods, tournament_sections
from arena.report.blocks import Citation, Section
from arena.report.markup import render_page
from arena.report.person import PersonSections
from arena.report.replays import replays_of
from arena.report.subject import Subject
from arena.results.cells import listed
from arena.runner.run_folder import EXPERIMENT_FILE, repeat_command
from arena.runner.standings import RESULTS_FILE, Standings
from arena.util.progress import progress
from arena.version import VERSION
from arena_envs.errors import InputError
from arena_envs.files import write_whole

_MOST_RECIPE_CHARACTERS = 20_000


def write_report(
    log: str | Path | Log, out: str | Path, filters: Filters | None = None
) -> list[str]:
    """Write the page for a tournament or for a person's hands, and return its findings."""
    log = open_log(log, filters)
    out = Path(out)
    if out.exists() and not (out.is_file() and out.suffix.lower() in (".html", ".htm")):
        raise InputError(f"--out: {out} exists and is not a page; name a file such as report.html")
    is_whole_run = log.filters == Filters() and (log.folder / RESULTS_FILE).exists()
    standings = Standings.read(log.folder) if is_whole_run else None
    if not log.stored_hands and standings is None:
        raise InputError(f"{log.folder}: this log holds no hands")
    log.verify()
    out.parent.mkdir(parents=True, exist_ok=True)
    subject = Subject(log, standings)
    hands = log.stored_hands if is_whole_run else sum(map(len, log.batches(["big_blind"])))
    builders = list(_builders(subject))
    sections: list[Section] = []
    with progress("Writing the report", len(builders) + 1) as advance:
        for build in builders:
            sections += filter(None, [build()])
            advance(1)
        blocks = [block for section in sections for block in section.blocks]
        cited = [hand for block in blocks if isinstance(block, Citation) for hand in block.hands]
        replays = replays_of(subject.own_log, cited)
    terms = dict(methods.INTERVALS)
    for section in sections:
        terms |= section.methods
    caveats = list(_caveats(subject))
    page = render_page(
        title=standings.name if standings else subject.name,
        hands=hands or (standings and standings.hands),
        filters=str(log.filters),
        caveats=caveats,
        sections=sections,
        replays=replays,
        methods=terms,
        version=VERSION,
        **_recipe(subject, out),
    )
    write_whole(out, page)
    answers = [section.answer for section in sections if section.answer]
    return caveats + [finding for answer in answers for finding in answer.findings]


def _caveats(subject: Subject) -> Iterator[str]:
    log, standings = subject.log, subject.standings
    if (log.folder / RUN_FILE).exists() and not (log.folder / RESULTS_FILE).exists():
        yield "This run is unfinished, so it has no ranking yet. `arena run --resume` ends it."
    if standings and log.stored_hands > standings.hands:
        yield "Hands were added after the run. Its results and bankrolls leave them out."
    if len(subject.owners) > 1:
        first, *others = subject.owners
        merge = subject.command("report", "--merge", ",".join(subject.owners))
        yield (
            f"This page is about {first}, but these files also belong to {listed(others)}. "
            f"If they are one person, run {merge}. "
            f"If not, run {subject.command('report', player=others[0])}."
        )
    yield from winrate_caveats(log)


def _builders(subject: Subject) -> Iterator[Callable[[], Section | None]]:
    """In the page's order: the reader's own question first."""
    if standings := subject.standings:
        yield partial(tournament_sections.results_section, subject, standings)
        yield partial(tournament_sections.conduct_section, standings)
        if subject.is_tournament:
            yield partial(tournament_sections.bankroll_section, subject, standings)
    if not subject.log.stored_hands:
        return
    if subject.owners:
        yield from PersonSections(subject).builders()
    elif subject.is_tournament:
        yield partial(field_sections.styles_section, subject)
    elif standings:
        yield partial(field_sections.players_section, subject)
    else:
        yield partial(field_sections.winners_section, subject)
    if not subject.is_tournament:
        yield partial(field_sections.field_section, subject)
    yield partial(field_sections.evolution_section, subject)


def _recipe(subject: Subject, out: Path) -> dict[str, str]:
    log = subject.log
    experiment = ""
    commands = [
        f"arena report {shlex.quote(subject.name)} {log.filters}".rstrip()
        + f" --out {shlex.quote(out.name)}"
    ]
    if (log.folder / RUN_FILE).is_file() and (log.folder / EXPERIMENT_FILE).is_file():
        commands.insert(0, repeat_command(log.folder))
        experiment = (log.folder / EXPERIMENT_FILE).read_text(encoding="utf-8")
    if len(experiment) > _MOST_RECIPE_CHARACTERS:
        experiment = f"# Too long to show here. It is {EXPERIMENT_FILE} in the run's folder."
    return {"commands": "\n".join(commands), "experiment": experiment}
