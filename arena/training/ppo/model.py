"""Stable-Baselines3's MaskablePPO, with a critic that may be told more than the actor."""

from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import MlpExtractor, create_mlp

from arena.training.ppo.hidden_cards import HIDDEN_WIDTH
from arena.training.ppo.settings import Parameters
from arena_agents.trained import Layers

_NO_CHANCE = -1e8  # the logit of a masked action


class _Networks(MlpExtractor):
    """The actor reads only the start of a row, which is the observation."""

    def __init__(self, width: int, seen: int, hidden: list[int]) -> None:
        super().__init__(seen, hidden, torch.nn.ReLU, "cpu")
        self.value_net = torch.nn.Sequential(*create_mlp(width, -1, hidden))
        self.latent_dim_vf = hidden[-1] if hidden else width
        self._seen = seen

    def forward_actor(self, features: torch.Tensor) -> torch.Tensor:
        return super().forward_actor(features[:, : self._seen])


class Policy(MaskableActorCriticPolicy):
    def __init__(self, *arguments: Any, seen: int, **keywords: Any) -> None:
        self._seen = seen
        super().__init__(*arguments, **keywords)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _Networks(self.features_dim, self._seen, list(self.net_arch))  # type: ignore[arg-type]

    def log_chances(self, rows: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        """Of every action. It is several times as quick as building a distribution."""
        logits = self.action_net(self.mlp_extractor.forward_actor(rows))
        return torch.where(masks, logits, _NO_CHANCE).log_softmax(1)

    def actor_layers(self) -> list[torch.nn.Linear]:
        modules = [*self.mlp_extractor.policy_net, self.action_net]
        return [each for each in modules if isinstance(each, torch.nn.Linear)]

    def layers(self) -> Layers:
        """The actor's weights as plain arrays."""
        return [
            (each.weight.numpy(force=True).T.copy(), each.bias.numpy(force=True).copy())
            for each in self.actor_layers()
        ]

    def set_layers(self, layers: Layers) -> None:
        for each, (weights, biases) in zip(self.actor_layers(), layers, strict=True):
            each.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(biases)})


class _Shapes(gymnasium.Env[Any, Any]):
    """The model only updates, so all that it needs of an environment is the spaces."""

    def __init__(self, parameters: Parameters) -> None:
        width = parameters.size + (HIDDEN_WIDTH if parameters.critic_sees_cards else 0)
        self.observation_space = gymnasium.spaces.Box(0, np.inf, (width,))
        self.action_space = gymnasium.spaces.Discrete(len(parameters.action_names))


def new_model(parameters: Parameters, seed: int) -> MaskablePPO:
    return MaskablePPO(
        Policy,
        _Shapes(parameters),
        n_steps=parameters.batch_size,
        batch_size=parameters.batch_size,
        n_epochs=parameters.epochs,
        clip_range=parameters.clip_range,
        normalize_advantage=False,  # that is done before the magnet's pull is added
        policy_kwargs={"net_arch": list(parameters.hidden), "seen": parameters.size},
        seed=seed,
        device=parameters.device,
    )
