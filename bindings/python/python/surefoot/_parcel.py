"""A scene and all the files that it reads, packed for a machine that has none of them."""

import hashlib
import json
import os
import tempfile
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import tomli_w

from . import _native
from ._scenes import Source, checked, opened, plain

# The keys of scenes, clip sets and options whose values name files, themselves or as the `name` of a table.
_PATHS = {"brain", "character", "characters", "clips", "file", "plan", "skeleton", "starts"}


@dataclass(frozen=True)
class Job:
    """One run. Its `source` is a file by its absolute path, or a built-in scene. `scene` replaces that one's tables."""

    source: str
    scene: dict[str, Any] | None
    options: dict[str, Any]

    @classmethod
    def of(cls, source: Source, options: Mapping[str, Any]) -> Self:
        if isinstance(source, Mapping):
            return cls(os.path.abspath("scene.toml"), plain(source), checked(options))
        name = os.fspath(source)
        return cls(name if _native.built_in(name) else os.path.abspath(name), None, checked(options))

    @property
    def built_in(self) -> dict[str, str]:
        """The texts of its files, if it is."""
        return _native.built_in(self.source) or {}

    def tables(self) -> dict[str, Any]:
        """A copy of its scene's."""
        if self.scene is not None:
            return dict(plain(self.scene))
        text = self.built_in.get(f"{self.source}.toml") or _native.decode_text(Path(self.source).read_bytes())
        return tomllib.loads(text)

    def files(self) -> list[Path]:
        """Those that it reads, which only opening it can tell."""
        if self.scene is None:
            return opened(self.source, self.options).files()
        with tempfile.TemporaryDirectory() as apart:
            for name, text in self.built_in.items():
                Path(apart, name).write_text(text, encoding="utf-8")

            def found(name: str) -> str:
                places = (os.path.join(folder, name) for folder in (apart, os.path.dirname(self.source)))
                return next(filter(os.path.exists, places), name)

            files = opened(_each_text(self.scene, found), self.options).files()
            return [file for file in files if not file.is_relative_to(apart)]


@dataclass(frozen=True)
class Parcel:
    """Files by their absolute paths, and the folder that other paths start from."""

    files: dict[str, bytes]
    folder: str

    @classmethod
    def of(cls, files: Iterable[Path]) -> Self:
        return cls({os.path.abspath(file): file.read_bytes() for file in sorted(set(files))}, os.getcwd())

    def key(self, job: Job, *more: Any) -> str:
        """What the result of a job is kept under. It changes with anything that could change that."""
        whole = [job.source, job.scene, job.options, self._digests, more, version("surefoot"), _native.REVISION]
        return hashlib.sha256(json.dumps(whole, sort_keys=True, default=str).encode()).hexdigest()[:32]

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {path: hashlib.sha256(contents).hexdigest() for path, contents in self.files.items()}

    @contextmanager
    def unpacked(self, job: Job) -> Iterator[tuple[str, dict[str, Any]]]:
        """Lays its files out as they lay at home, and gives the job's source and options among them."""
        with tempfile.TemporaryDirectory(prefix="surefoot-") as root:
            try:
                yield self._unpack(job, Path(root))
            except _native.Error as error:
                raise _native.Error(str(error).replace(root, "")) from None

    def _unpack(self, job: Job, root: Path) -> tuple[str, dict[str, Any]]:
        known = {os.fspath(place) for file in self.files for place in (Path(file), Path(file).parent)}

        def there(path: str) -> Path:
            return root.joinpath(*Path(path).parts[1:])

        def moved(name: str, folder: str = "") -> str:
            path = os.path.normpath(os.path.join(folder, name))
            return os.fspath(there(path)) if name and path in known else name

        def put(path: str, contents: bytes) -> None:
            there(path).parent.mkdir(parents=True, exist_ok=True)
            there(path).write_bytes(contents)

        for path, contents in self.files.items():
            tables = tomllib.loads(_native.decode_text(contents)) if path.lower().endswith(".toml") else {}
            relocated = _each_text(tables, moved)
            put(path, contents if relocated == tables else tomli_w.dumps(relocated).encode())
        source = job.source
        if job.scene is not None:
            for name, text in job.built_in.items():
                put(os.path.join(self.folder, name), text.encode())
            source = os.path.join(self.folder, f"{source}.toml") if job.built_in else source
            put(source, tomli_w.dumps(_each_text(job.scene, moved)).encode())
        options = _each_text(job.options, lambda name: moved(name, self.folder))
        return os.fspath(there(source)) if os.path.isabs(source) else source, options


def _each_text(value: Any, change: Callable[[str], str], key: str = "") -> Any:
    """With each text that could name a file passed through `change`."""
    if isinstance(value, dict):
        return {
            name: _each_text(own, change, key if name == "name" and key in _PATHS else name)
            for name, own in value.items()
        }
    if isinstance(value, list):
        return [_each_text(own, change, key) for own in value]
    return change(value) if isinstance(value, str) and key in _PATHS else value
