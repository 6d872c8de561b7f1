"""Results as strict JSON."""

import json
import math
import os
from typing import Any


def json_text(document: Any, indent: int | None = None) -> str:
    """NumPy values and paths become plain ones, and NaN and infinity become null."""
    return json.dumps(_plain(document), indent=indent)


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    return os.fspath(value) if isinstance(value, os.PathLike) else value
