"""The built-in agents, one module each. Only `make` is public; the rest is for `arena`."""

from arena_agents._loading.registry import blueprint as blueprint
from arena_agents._loading.registry import built_in_module as built_in_module
from arena_agents._loading.registry import built_in_types as built_in_types
from arena_agents._loading.registry import describe as describe
from arena_agents._loading.registry import make
from arena_agents._loading.registry import with_person as with_person
from arena_agents._loading.saved import saved_type as saved_type
from arena_agents._loading.user_modules import files_behind as files_behind

__all__ = ["make"]
