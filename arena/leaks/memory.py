"""Who may carry something from hand to hand. A mend would change what such an agent learns."""

from collections.abc import Sequence

from arena.experiment.entrants import Entrant
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.faults import AgentError
from arena_envs.agent.memory_audit import HiddenMemoryError
from arena_envs.agent.outside.program import OutsideBlueprint
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError

_WHY = "leaks are found by playing a deal again, which needs an agent without memory"


class _Forgetful(PythonBlueprint):
    """A class that is held to having no memory, whether or not it says so."""

    @property
    def remembers(self) -> bool:
        return False


def may_learn(blueprint: Blueprint) -> bool:
    """A class that does not say is taken to learn only if it asks to hear how hands end."""
    if not isinstance(blueprint, PythonBlueprint):
        return blueprint.remembers
    hears_results = hasattr(blueprint.player_class, "hand_ended")
    return bool(getattr(blueprint.player_class, "remembers", hears_results))


def refuse_learner(agent: Entrant) -> None:
    """A program cannot say, so it is given the benefit of the doubt."""
    blueprint = agent.blueprint
    if not may_learn(blueprint) or isinstance(blueprint, OutsideBlueprint):
        return
    if isinstance(blueprint, PythonBlueprint):
        remedy = "If it keeps nothing from hand to hand, put `remembers = False` in its class"
    else:
        remedy = "Give one that has finished learning, such as `arena train` saves"
    raise InputError(f"{agent.name} may learn as it plays, and {_WHY}. {remedy}")


def audit(players: Sequence[Player], config: TableConfig, hands: int) -> None:
    """Watch plain hands, and refuse the first player if it turns out to remember them."""
    agent = players[0]
    if isinstance(plain := agent.blueprint, PythonBlueprint):
        agent = agent._replace(
            blueprint=_Forgetful(plain.player_class, plain.keywords, plain.takes_rng)
        )
    game = config.new_game()
    try:
        with Driver([agent, *players[1:]], audits=True) as driver:
            game["agents"][: config.seats] = driver.seated
            for hand in range(hands):
                list(driver.play_hand(game, agent.seed, agent.session, hand))
                driver.finish_hand(game)
    except AgentError as error:
        found = error.__cause__
        if isinstance(found, HiddenMemoryError) and found.agent.blueprint is agent.blueprint:
            raise InputError(
                f"{agent.name} remembers earlier hands: {found.evidence}. But {_WHY}, so switch "
                "its learning off"
            ) from None
        raise
