"""Scenes as Python has them, and as the simulator wants them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

import numpy as np
import tomli_w

from . import _native

File: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = File | Mapping[str, Any]


class Options(TypedDict, total=False):
    """Settings that replace a scene's own, as the flags of the same names do."""

    seed: int | None
    agents: int | None
    seconds: float | None
    clips: File | None
    characters: File | Sequence[File]
    brain: File | None
    feet: str | None


def plain(value: Any) -> Any:
    """The same in the types that TOML and JSON have."""
    if isinstance(value, Mapping):
        return {str(key): plain(own) for key, own in value.items() if own is not None}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(own) for own in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """With every key."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}; the choices are {', '.join(Options.__annotations__)}")
    given: dict[str, Any] = dict.fromkeys(Options.__annotations__) | plain(options)
    characters = given["characters"] or []
    return given | {"characters": [characters] if isinstance(characters, str) else characters}


def opened(source: Source, options: Mapping[str, Any]) -> _native.Crowd:
    if isinstance(source, Mapping):
        return _native.Crowd(None, tomli_w.dumps(plain(source)), checked(options))
    return _native.Crowd(os.fspath(source), "", checked(options))
