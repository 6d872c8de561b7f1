"""The public interface as it stands: for each place in it, a list of facts.

To hold a release to it: python -m tests.interface > tests/releases/VERSION.json
"""

import contextlib
import importlib
import inspect
import io
import itertools
import json
import tempfile
import typing
from pathlib import Path

import pandas as pd
import pydantic
import typer

import arena
import arena_agents
import arena_envs
from arena.cli.main import _build_app, main
from arena.evolution.schemes import Scheme
from arena.experiment.file import Experiment
from arena.gym import Holdem, HoldemVector
from arena.train_file.file import TrainingFile
from arena.train_file.training import TRAINERS
from arena_agents import built_in_module, built_in_types
from arena_envs import Action, compiled, nlhe_v0, sb3
from arena_envs.rl.options import Options
from tests.formats.samples import STARS

# Attributes that the manual does not offer, and that may change.
INTERNAL = {
    "arena.Filters": "columns only_player passing players_in roster_of",
    "arena.Recorder": "record",
    "arena_envs.compiled.CompiledBlueprint": "addresses fresh states_probabilities",
    "run()": "read rows write",
    "analyze()": "options survey",
    "analyze().selection": "games",
    "make()": "blueprint memory params seated",
}

SEVEN_DEUCE = {5, 0}  # ranks count from the deuce
HERO = "leaky"
LEAKY = {"agents": {HERO: "tests.interface:Leaky", "raiser": "always-raise"}, "hands": 4500}
DUEL = {"agents": ["aggressive", "conservative"], "hands": 40, "variance_reduction": "chance"}
MIXES = {
    "agents": ["aggressive", "conservative", "optimistic", "random"],
    "matchups": "all-profiles",
    "table": {"seats": 2},
    "hands": 200,
}
ROOM = {
    "agents": ["rock", "fish"],
    "table": {"seats": 6},
    "matchups": {"pool": {"players": 60, "regulars": 0, "shares": {"rock": 0.5, "fish": 0.5}}},
    "hands": 4000,
}
TRAINING = {"train": {"type": "q-learning", "hands": 10}, "opponents": ["aggressive"]}


class Leaky:
    """Plays only seven-deuce, and all-in, so that `arena winrate` has a leak to report."""

    def act(self, view):
        if {card.rank for card in view.hole} == SEVEN_DEUCE:
            return Action.raise_to(view.max_raise_to)
        return Action.fold()


def interface(folder):
    """`folder` is for the small logs that the results come from."""
    return {**names(), **flags(), **yaml_keys(), **json_keys(folder), **results(folder)}


def parameters(function):
    function = getattr(function, "py_func", function)
    every = [
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ]
    facts = []
    required = []
    for position, each in enumerate(every):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            facts.append(f"any {each.kind.description}")
            continue
        name = "a value" if each.kind == each.POSITIONAL_ONLY else each.name
        if each.kind != each.KEYWORD_ONLY:
            facts.append(f"{name} at {position}")
        if each.kind != each.POSITIONAL_ONLY:
            facts.append(f"{name} by keyword")
        if each.default is each.empty:
            required.append(name)
        else:
            facts.append(f"{name} = {each.default!r}")
    return [*facts, f"requires {required}"]


def attributes(place, value):
    """Those of a class or of a result, with each method's parameters and each frame's columns."""
    cls = value if inspect.isclass(value) else type(value)
    inherited = {name for base in cls.__mro__ if not _is_ours(base) for name in dir(base)}
    every = {*dir(value), *getattr(cls, "__annotations__", ())} - inherited
    public = sorted(name for name in every if not name.startswith("_"))
    public = [name for name in public if name not in INTERNAL.get(place, "").split()]
    found = {f"attributes of {place}": public}
    for name in public:
        member = getattr(value, name, None)
        if inspect.isfunction(member) or inspect.ismethod(member):
            found[f"parameters of {place}.{name}"] = parameters(member)
        elif isinstance(member, pd.DataFrame):
            found[f"columns of {place}.{name}"] = columns(member)
    return found


def _is_ours(cls):
    return cls.__module__.startswith("arena")


def columns(frame):
    return [*frame.columns, *(f"index {name}" for name in frame.index.names if name)]


def names():
    found = {}
    public = {"arena.gym.Holdem": Holdem, "arena.gym.HoldemVector": HoldemVector}
    for module in (arena, arena_envs, arena_agents, compiled, nlhe_v0, sb3):
        found[f"names in {module.__name__}"] = sorted(module.__all__)
        public |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for name in ("View", "HandResult"):
        del public[f"arena_envs.{name}"]  # users are handed these, so `results` has them
    for place, value in public.items():
        if inspect.isclass(value) and issubclass(value, Exception):
            found[f"bases of {place}"] = [base.__name__ for base in value.__mro__]
        elif inspect.isclass(value):
            found |= attributes(place, value)
            if value is not arena_envs.Card:  # it is made as an int is
                found[f"parameters of {place}"] = parameters(value)
        elif callable(value):
            found[f"parameters of {place}"] = parameters(value)
    return found


def flags():
    root = typer.main.get_command(_build_app(None))
    found = {}
    for name, command in {"": root, **root.commands}.items():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        options = [each for each in command.params if each.param_type_name == "option"]
        facts = [f"argument {place} takes {each.nargs}" for place, each in enumerate(arguments)]
        for option in options:
            takes = ["nothing" if option.is_flag else "a value"]
            if option.multiple:
                takes.append("values")
            for flag, taken in itertools.product(option.opts, takes):
                facts.append(f"{flag} takes {taken}, default {option.default}")
        required = [each.opts[0] for each in options if each.required]
        facts.append(f"requires {sum(each.required for each in arguments)} arguments, {required}")
        found[f"flags of arena {name}".strip()] = facts
    return found


def yaml_keys():
    models = {
        "an experiment": Experiment,
        "a training file": TrainingFile,
        "a scheme": Scheme,
        "an environment": Options,
    }
    for kind in TRAINERS:
        trainer = importlib.import_module(f"arena.training.{kind.replace('-', '_')}")
        models[f"the trainer {kind}"] = trainer.Parameters
    for kind in built_in_types():
        models[f"the agent {kind}"] = built_in_module(kind).Parameters
    return {f"keys of {place}": list(_keys(model)) for place, model in models.items()}


def _keys(annotation, path=""):
    """With their plain defaults, and the words that they may be set to."""
    if typing.get_origin(annotation) is typing.Literal:
        yield from (f"{path} may be {word!r}" for word in typing.get_args(annotation))
    elif inspect.isclass(annotation) and issubclass(annotation, pydantic.BaseModel):
        for name, field in annotation.model_fields.items():
            key = f"{path}.{field.alias or name}".lstrip(".")
            plain = isinstance(field.default, str | int | float | tuple | None)
            yield f"{key} = {field.default!r}" if plain else key
            yield from _keys(field.annotation, key)
    else:
        for inner in typing.get_args(annotation):
            yield from _keys(inner, path)


def json_keys(folder):
    files = {"duel": DUEL, "mixes": MIXES, "room": ROOM, "leaky": LEAKY, "q": TRAINING}
    for name, keys in files.items():
        (folder / f"{name}.yaml").write_text(json.dumps(keys))
    damaged = STARS.replace("#7001", "#7002").replace("calls €70", "calls €71")
    (folder / "hands.txt").write_text(f"{STARS}\n\n{damaged}", encoding="utf-8")
    commands = [
        "agents",
        "run duel.yaml --out duel --workers 1",
        "run mixes.yaml --out mixes --workers 1",
        "run room.yaml --out room --workers 1",
        "run leaky.yaml --out leaky --workers 1",
        "train q.yaml --out q",
        "exploit conservative --hands 2 --from-street river",
        "import hands.txt --out imported",
        "export imported --format csv --out hands.csv",
        "replay imported 7001",
        "players duel --stats all",
        f"winrate leaky --player {HERO}",
        "analyze mixes --bootstrap 2",
        "field room --player player01 --stats vpip",
        "report duel --seats 2",
    ]
    found = {}
    for command in commands:
        with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as out:
            try:
                main([*command.split(), "--json"])
            except SystemExit as stop:
                assert not stop.code, command
        keys = found.setdefault(f"JSON of arena {command.split()[0]}", set())
        keys.update(_paths(json.loads(out.getvalue())))
    return {place: sorted(keys) for place, keys in found.items()}


def _paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")


def results(folder):
    """From the logs that `json_keys` has made."""
    analysis = arena.analyze(folder / "mixes", bootstrap=0, strategies=DUEL["agents"])
    field = arena.study_field(folder / "mixes")
    table = nlhe_v0.env()
    table.reset(seed=0)
    view = table.view()
    table.step(Action.fold())
    given = {
        "a View": view,
        "a HandResult": table.results()[0],
        "run()": arena.run(DUEL, workers=1),
        "exploitability()": arena.exploitability("conservative", hands=2, from_street="river"),
        "import_hands()": arena.import_hands(folder / "hands.txt", folder / "imported"),
        "export_hands()": arena.export_hands(folder / "imported", "csv", folder / "again.csv"),
        "analyze()": analysis,
        "analyze().selection": analysis.selection,
        "analyze().selection.attractors[0]": analysis.selection.attractors[0],
        "estimate_winrate()": arena.estimate_winrate(folder / "mixes", "random"),
        "study_field()": field,
        "make()": arena_agents.make("aggressive"),
    }
    found = {
        "columns of players()": columns(arena.players(folder / "duel", "all")),
        "columns of study_field().read()": columns(field.read("random")),
    }
    for place, result in given.items():
        found |= attributes(place, result)
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        places = interface(Path(scratch))
    lines = [f"{json.dumps(place)}: {json.dumps(facts)}" for place, facts in places.items()]
    print("{\n" + ",\n".join(lines) + "\n}")
