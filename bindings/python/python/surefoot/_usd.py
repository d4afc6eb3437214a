"""Binary USD, which only USD's own library writes."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from ._native import Error

_TEXTURES = (b"\x89PNG", b"\xff\xd8")


def binary(folder: Path, force: bool, write_text: Callable[[str], int]) -> int:
    """Has the text layers written apart, and puts them in the `folder` as .usdc once all are whole."""
    from pxr import Sdf, UsdUtils

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".surefoot-", dir=folder) as staging:
        walkers = write_text(staging)
        for text in list(Path(staging).glob("*.usda")):
            layer = Sdf.Layer.OpenAsAnonymous(str(text))
            UsdUtils.ModifyAssetPaths(layer, lambda path: path.replace(".usda", ".usdc"))
            layer.Export(str(text.with_suffix(".usdc")))
            text.unlink()
        files = list(Path(staging).iterdir())
        for old in (folder / new.name for new in files):
            if old.exists() and not force and not _is_ours(old):
                raise Error(f"{old}: this is not a file of an export\n  help: move it away, or give force=True")
        for new in files:
            new.replace(folder / new.name)
    return walkers


def _is_ours(file: Path) -> bool:
    from pxr import Sdf

    with file.open("rb") as stream:
        head = stream.read(8)
    if file.suffix != ".usdc":
        return head.startswith(_TEXTURES)
    if head != b"PXR-USDC":
        return False
    layer = Sdf.Layer.OpenAsAnonymous(str(file))
    return any(prim.name == "Crowd" or prim.name.endswith("_skeleton") for prim in layer.rootPrims)
