"""Resuming a tournament, in which agents may have been changed, added or taken out."""

from typing import Any

from arena.runner.identity import changed_experiment, first_change
from arena.runner.run_folder import RunFolder
from arena.tournament.numbering import Numbering, carried_over, in_turn
from arena.tournament.schedule import Schedule

_MOST_NAMED = 5


def resume_tournament(
    folder: RunFolder, schedule: Schedule, identity: dict[str, Any], allow_changes: bool
) -> None:
    """Number the sessions as the folder has them, and take out the hands of changed agents."""
    before = folder.identity()
    played = folder.matchups()
    stored_numbers = before["experiment"].pop("session_numbers", None)
    identity["experiment"].pop("session_numbers", None)
    change = first_change(before, identity)
    if played is None:
        if change:
            advice = "an earlier release played it, and kept too little for --allow-changes"
            raise changed_experiment(folder.folder, f"{change}; {advice}")
        return
    earlier = Numbering(stored_numbers or in_turn(len(played)))
    matchups = [matchup.names for matchup in schedule.matchups]
    schedule.renumber(carried_over(played, earlier, matchups))
    if not change:
        return
    agents = _changed_agents(before, identity)
    standing = {place for place, names in enumerate(played) if agents.keys().isdisjoint(names)}
    numbers = set(schedule.numbering.numbers)
    lost = [played[place] for place in sorted(standing) if earlier.numbers[place] not in numbers]
    if obstacle := _obstacle(before, identity, lost):
        raise changed_experiment(folder.folder, obstacle)
    if not allow_changes:
        advice = "--allow-changes keeps the hands of unchanged agents, and plays only the rest"
        raise changed_experiment(folder.folder, f"{_described(agents) or change}; {advice}")
    if schedule.numbering.numbers != in_turn(len(matchups)):
        identity["experiment"]["session_numbers"] = list(map(list, schedule.numbering.numbers))
    folder.prune(lambda session: earlier.place_of(session) in standing, agents, identity, matchups)


def _changed_agents(before: dict[str, Any], now: dict[str, Any]) -> dict[str, str]:
    """What has become of each."""
    earlier = before["experiment"]["agents"]
    later = now["experiment"]["agents"]
    changes = {name: f"{name!r} is gone" for name in earlier if name not in later}
    for name in later:
        if name not in earlier:
            changes[name] = f"{name!r} is new"
        elif (was := _of_agent(before, name)) != (is_now := _of_agent(now, name)):
            changes[name] = str(first_change(was, is_now))
    return changes


def _of_agent(identity: dict[str, Any], name: str) -> dict[str, Any]:
    settings = identity["experiment"]["agents"][name]
    return {"agents": {name: settings}, "fingerprints": {name: identity["fingerprints"][name]}}


def _described(agents: dict[str, str]) -> str:
    changes = list(agents.values())
    if len(changes) > _MOST_NAMED:
        changes[_MOST_NAMED:] = [f"and {len(changes) - _MOST_NAMED} more"]
    return ", ".join(changes)


def _obstacle(before: dict[str, Any], now: dict[str, Any], lost: list[list[str]]) -> str | None:
    """A change that would cost the hands of agents that are as they were."""
    repeats = [each["experiment"]["repeats"] for each in (before, now)]
    # An agent with memory raises the default, and the sessions played are then the first of more.
    has_grown = not now["until"] and not before["until"] and repeats[0] < repeats[1]
    free = {"name", "agents", "matchups"}
    if has_grown:
        free.add("repeats")
    if change := first_change(_without(before, free), _without(now, free)):
        return change
    if lost:
        return f"the matchup {' v '.join(lost[0])} is gone, or its seats are in another order"
    return None


def _without(identity: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    rest = {key: value for key, value in identity["experiment"].items() if key not in keys}
    return identity | {"experiment": rest, "fingerprints": None}
