"""The base of every group of settings, and one-line messages for mistakes in them."""

import typing
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from arena_envs.errors import InputError, suggest

Place = tuple[str | int, ...]
Seed = Annotated[int, pydantic.Field(ge=0, lt=2**63)]


class SettingError(InputError):
    """A bad setting. `place` holds the keys that lead to it, so that a file can add the line."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place, cause)
        self.place, self.cause = place, cause

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.place))}: {self.cause}" if self.place else self.cause

    def under(self, *keys: str | int) -> "SettingError":
        return SettingError((*keys, *self.place), self.cause)


@contextmanager
def at_setting(*place: str | int) -> Iterator[None]:
    """A mistake found in this block, as in a file that is loaded, is laid on that setting."""
    try:
        yield
    except InputError as error:
        raise SettingError(place, str(error)) from error.__cause__


class Settings(pydantic.BaseModel):
    """Frozen, with no unknown keys."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True
    )

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _no_flag_for_number(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        # YAML reads `yes` and `on` as true, which would otherwise pass for 1.
        if isinstance(value, bool) and info.field_name:
            kinds = set(_leaves(cls.model_fields[info.field_name].annotation))
            if kinds & {int, float} and bool not in kinds:
                raise ValueError(f"should be a number, not {str(value).lower()}")
        return value

    @classmethod
    def checked(cls, values: Any, context: dict[str, Any] | None = None) -> Self:
        """Build from a mapping, or raise SettingError for the first mistake."""
        try:
            return cls.model_validate(values, context=context)
        except pydantic.ValidationError as failure:
            raise _explain(cls, values, failure) from None


def as_list(value: Any) -> Any:
    """For a validator, where one item may be written without its list."""
    return value if isinstance(value, list | tuple) else [value]


def folder_of(info: pydantic.ValidationInfo) -> Path:
    """The folder of the file being read, which is passed as `context={"folder": ...}`."""
    return Path((info.context or {}).get("folder", ""))


def _locate(path: Path, info: pydantic.ValidationInfo) -> Path:
    for candidate in (folder_of(info) / path.expanduser(), path):
        if candidate.exists():
            return candidate.resolve()
    raise ValueError(f"{path} does not exist in {folder_of(info).resolve()}")


# A path in a file is looked for beside that file first, then in the working folder.
ExistingPath = Annotated[Path, pydantic.AfterValidator(_locate)]


def _leaves(annotation: Any) -> Iterator[Any]:
    if arguments := typing.get_args(annotation):
        for argument in arguments:
            yield from _leaves(argument)
    else:
        yield annotation


def _keys_at(model: type[pydantic.BaseModel], place: Place) -> list[str]:
    models = [model]
    for key in place:
        fields = [each.model_fields[str(key)] for each in models if key in each.model_fields]
        leaves = [leaf for field in fields for leaf in _leaves(field.annotation)]
        models = [leaf for leaf in leaves if hasattr(leaf, "model_fields")] or models
    # A key that only we write has `repr=False`, and is never what a user meant.
    named = [item for each in models for item in each.model_fields.items()]
    return [field.alias or name for name, field in named if field.repr]


def _place_in(values: Any, error: Any) -> Place:
    """An error's location without the names of union members, which are not in the input."""
    place: list[str | int] = []
    for key in error["loc"]:
        if (isinstance(values, dict) and key in values) or (
            isinstance(values, list | tuple) and isinstance(key, int) and key < len(values)
        ):
            values = values[key]
            place.append(key)
    return tuple(place)


def _explain(
    model: type[pydantic.BaseModel], values: Any, failure: pydantic.ValidationError
) -> SettingError:
    def relevance(error: Any) -> tuple[bool, bool, int]:
        # A misspelt key also makes one missing; a union fails once for each wrong type.
        kind = error["type"]
        return kind == "extra_forbidden", not kind.endswith("_type"), len(_place_in(values, error))

    error = max(failure.errors(), key=relevance)
    place, kind = _place_in(values, error), error["type"]
    if kind == "extra_forbidden":
        valid = _keys_at(model, place[:-1])
        return SettingError(place, f"unknown key; {suggest(place[-1], valid)}")
    if kind == "missing":
        last = error["loc"][-1]
        return SettingError(place, f"{last!r} is missing" if isinstance(last, str) else "too short")
    if kind == "value_error":
        cause = error["ctx"]["error"]
        if isinstance(cause, SettingError):
            return cause.under(*place)
        return SettingError(place, str(cause))
    given = repr(error["input"])[:60]
    if kind == "literal_error":
        valid = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return SettingError(place, f"{given} is not known; {suggest(error['input'], valid)}")
    if kind in ("model_type", "dict_type"):
        return SettingError(place, f"should be keys with values, not {given}")
    message = error["msg"].removeprefix("Input ").replace("a valid tuple", "a list")
    return SettingError(place, f"{message}, not {given}")
