"""One PPO update from a rollout, with a pull towards a slowly moving copy of the policy.

The pull is the magnet of magnetic mirror descent (Sokota et al., 2023). Without it, or a high
entropy bonus, self-play circles round an equilibrium and does not settle.
"""

import copy
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples

from arena.training.ppo.model import Policy
from arena.training.ppo.rollouts import Decisions, advantages_of
from arena.training.ppo.settings import Parameters

# Advantages are divided by this power of the pot, or the few large pots would drown out the rest.
_POT_POWER = 0.5
_MAGNET_LAG = 0.1  # as a share of the whole training


class Updates:
    def __init__(self, model: MaskablePPO, parameters: Parameters) -> None:
        assert isinstance(model.policy, Policy)
        self._model, self._policy, self._parameters = model, model.policy, parameters
        self.magnet = copy.deepcopy(model.policy)

    def learn(self, decisions: Decisions, left: float, critic_only: bool) -> None:
        """`left` is the share of the training that is still to come."""
        model, parameters, notes = self._model, self._parameters, decisions.notes
        advantages = advantages_of(notes, parameters.tables, parameters.gae_lambda)
        returns = notes["value"] + advantages / notes["stake"]
        advantages /= notes["pot"] ** _POT_POWER
        advantages /= advantages.std() or 1.0
        if parameters.magnet:
            advantages -= parameters.magnet * (notes["log_chance"] - self._drawn_to(decisions))
        final = parameters.final_entropy_bonus
        first = parameters.entropy_bonus
        model.ent_coef = first if final is None else final + left * (first - final)
        if critic_only:
            model.ent_coef = advantages[:] = 0
        model.lr_schedule = lambda _: left * parameters.learning_rate
        model.rollout_buffer = _Batches(decisions, advantages, returns, model.device)  # type: ignore[assignment]
        model.train()
        pace = min(1.0, len(notes) / (_MAGNET_LAG * parameters.steps))
        for slow, quick in zip(self.magnet.parameters(), self._policy.parameters(), strict=True):
            slow.data.lerp_(quick.data, pace)

    def _drawn_to(self, decisions: Decisions) -> NDArray[np.float32]:
        """The magnet's log-chance of each action taken."""
        with torch.no_grad():
            rows, masks = (torch.as_tensor(x, device=self.magnet.device) for x in decisions[:2])
            every = self.magnet.log_chances(rows, masks).numpy(force=True)
        taken: NDArray[np.float32] = every[np.arange(len(every)), decisions.notes["action"]]
        return taken


class _Batches:
    """As much of a rollout buffer as `MaskablePPO.train` uses."""

    def __init__(
        self,
        decisions: Decisions,
        advantages: NDArray[np.float64],
        returns: NDArray[np.float64],
        device: torch.device,
    ) -> None:
        rows, masks, notes = decisions
        self.values, self.returns = notes["value"], returns
        numbers = (notes["action"], self.values, notes["log_chance"], advantages, returns)
        columns = (rows, *(each.astype(np.float32) for each in numbers), masks)
        self._columns = [torch.as_tensor(each, device=device) for each in columns]

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """In batches of about this size, all alike, since a short last one would be noisy."""
        order = torch.randperm(len(self.values), device=self._columns[0].device)
        for batch in order.tensor_split(max(1, round(len(order) / batch_size))):
            yield MaskableRolloutBufferSamples(
                *(each.index_select(0, batch) for each in self._columns)
            )
