"""`arena report`: one HTML file that needs nothing else."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import jinja2

from arena.log.caveats import winrate_caveats
from arena.log.filters import Filters
from arena.log.manifest import RUN_FILE
from arena.log.reader import Log, open_log
from arena.report import log_sections, tournament_sections
from arena.report.biggest_pots import biggest_pots, replay_of
from arena.report.blocks import Section, caption_of, cells_of
from arena.results.cells import counted
from arena.runner.run_folder import EXPERIMENT_FILE, repeat_command
from arena.runner.standings import RESULTS_FILE, Standings
from arena.util.progress import progress
from arena.version import VERSION
from arena_envs.errors import InputError
from arena_envs.files import write_whole

_POTS = 20
_MOST_HEROES = 4
_MOST_RECIPE_CHARACTERS = 20_000


def write_report(
    log: str | Path | Log, out: str | Path, filters: Filters | None = None
) -> list[str]:
    """Write the page for a tournament or for a person's hands, and return its findings."""
    log = open_log(log, filters)
    out = Path(out)
    if out.exists() and not (out.is_file() and out.suffix.lower() in (".html", ".htm")):
        raise InputError(f"--out: {out} exists and is not a page; name a file such as report.html")
    whole = replace(log.filters, player=None) == Filters()
    standings = (
        Standings.read(log.folder) if whole and (log.folder / RESULTS_FILE).exists() else None
    )
    if not log.stored_hands and standings is None:
        raise InputError(f"{log.folder}: this log holds no hands")
    log.verify()
    out.parent.mkdir(parents=True, exist_ok=True)
    asked = log.filters.only_player("a report")
    named = [log.player_id(asked)] if asked else log.heroes
    hero = log.roster.keys[named[0]][1] if named else None
    builders = _builders(log, standings, [log.players[number] for number in named[:_MOST_HEROES]])
    sections: list[Section] = []
    hands = 0
    pots = []
    with progress("Writing the report", len(builders) + 1) as advance:
        if log.stored_hands:
            hands = sum(map(len, log.batches(["big_blind"])))
            pots = biggest_pots(log, _POTS, named[0] if named else None)
        for build in builders:
            advance(1)
            sections += filter(None, [build()])
    findings = [finding for section in sections for finding in section.findings]
    caveats = _caveats(log, standings) + winrate_caveats(log)
    findings = caveats + (findings or ["There are too few hands for any finding."])
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.report"), autoescape=True, trim_blocks=True
    )
    pages.globals.update(caption_of=caption_of, cells_of=cells_of, counted=counted)
    page = pages.get_template("page.html").render(
        title=standings.name if standings else log.folder.resolve().name,
        hands=hands or (standings and standings.hands),
        filters=str(log.filters),
        findings=findings,
        sections=sections,
        replays=[replay_of(pot, hand, hero) for pot, hand in pots],
        version=VERSION,
        **_recipe(log, out),
    )
    write_whole(out, page)
    return findings


def _caveats(log: Log, standings: Standings | None) -> list[str]:
    if (log.folder / RUN_FILE).exists() and not (log.folder / RESULTS_FILE).exists():
        return ["This run is unfinished, so it has no ranking yet. `arena run --resume` ends it."]
    if standings and log.stored_hands > standings.hands:
        return ["Hands were added after the run. Its results and bankrolls leave them out."]
    return []


def _builders(
    log: Log, standings: Standings | None, heroes: list[str]
) -> list[Callable[[], Section | None]]:
    builders: list[Callable[[], Section | None]] = [
        partial(log_sections.winrate_section, log, hero) for hero in heroes
    ]
    if standings:
        builders.append(partial(tournament_sections.ranking_section, standings))
        builders.append(partial(tournament_sections.bankroll_section, standings))
    if log.stored_hands:
        builders.append(partial(log_sections.field_section, log))
        builders.append(partial(log_sections.evolution_section, log))
        builders.append(partial(log_sections.players_section, log))
    return builders


def _recipe(log: Log, out: Path) -> dict[str, str]:
    """Folders go by their last name only, since a page may be passed on."""
    folder = log.folder.resolve().name
    experiment = ""
    commands = [
        f"arena report {shlex.quote(folder)} {log.filters}".rstrip()
        + f" --out {shlex.quote(out.name)}"
    ]
    if (log.folder / RUN_FILE).is_file() and (log.folder / EXPERIMENT_FILE).is_file():
        commands.insert(0, repeat_command(log.folder))
        experiment = (log.folder / EXPERIMENT_FILE).read_text(encoding="utf-8")
    if len(experiment) > _MOST_RECIPE_CHARACTERS:
        experiment = f"# Too long to show here. It is {EXPERIMENT_FILE} in the run's folder."
    return {"commands": "\n".join(commands), "experiment": experiment}
