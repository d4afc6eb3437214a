"""Opens a stage with usd-core, validates it, skins each walker at some frames, and prints what it found as JSON.

Usage: python usd_stage.py crowd.usda FRAME...
"""

import json
import sys
from pathlib import Path
from typing import Any

from pxr import Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation  # type: ignore

PRIMVARS = ("id", "group", "party")


def faults(stage: Any) -> list[str]:
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    found = UsdValidation.ValidationContext(validators).Validate(stage)
    # usd-core comes without the definitions of the standard shaders.
    return [error.GetMessage() for error in found if "MissingShaderIdInRegistry" not in error.GetIdentifier()]


def levels(prim: Any, mesh: Any) -> list[int]:
    """How many points it has at each level, of which the finest is last."""
    variants, counts = prim.GetVariantSet("level"), []
    for name in ("coarse", "medium", "fine"):
        variants.SetVariantSelection(name)
        counts.append(len(mesh.GetPointsAttr().Get()))
        if len(mesh.GetDisplayColorPrimvar().ComputeFlattened()) != counts[-1]:
            sys.exit(f"{prim.GetPath()} lacks colours when {name}")
    return counts


def walker(prim: Any, frames: list[float]) -> dict[str, Any]:
    cache = UsdSkel.Cache()
    cache.Populate(UsdSkel.Root(prim), Usd.PrimDefaultPredicate)
    (binding,) = cache.ComputeSkelBindings(UsdSkel.Root(prim), Usd.PrimDefaultPredicate)
    skeleton = cache.GetSkelQuery(binding.GetSkeleton())
    skin = next(target for target in binding.GetSkinningTargets() if target.GetPrim().GetName() == "Mesh")
    mesh = UsdGeom.Mesh(skin.GetPrim())

    def pose(frame: float) -> dict[str, Any] | None:
        if UsdGeom.Imageable(prim).ComputeVisibility(frame) == UsdGeom.Tokens.invisible:
            return None
        transforms = UsdGeom.XformCache(frame)
        to_world, points = transforms.GetLocalToWorldTransform(skeleton.GetPrim()), mesh.GetPointsAttr().Get()
        if not skin.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(frame), points, frame):
            sys.exit(f"{prim.GetPath()} cannot be skinned")
        return {
            "joints": [list(joint.ExtractTranslation()) for joint in skeleton.ComputeJointWorldTransforms(transforms)],
            "points": [list(to_world.Transform(point)) for point in points],
        }

    subsets = UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets()
    materials = [UsdShade.MaterialBindingAPI(subset).ComputeBoundMaterial()[0] for subset in subsets]
    properties = prim.GetPropertiesInNamespace("userProperties")
    return {
        **{attribute.GetBaseName(): attribute.Get() for attribute in properties},
        "parent": prim.GetParent().GetMetadata("displayName"),
        "joint_names": list(binding.GetSkeleton().GetJointNamesAttr().Get()),
        "animated_joints": len(skeleton.GetAnimQuery().GetJointOrder()),
        "materials": [material.GetPrim().GetMetadata("displayName") for material in materials],
        "first_colour": list(mesh.GetDisplayColorPrimvar().ComputeFlattened()[0]),
        "primvars": {name: UsdGeom.PrimvarsAPI(mesh).FindPrimvarWithInheritance(name).Get() for name in PRIMVARS},
        "meshes": [target.GetPrim().GetName() for target in binding.GetSkinningTargets()],
        "poses": [pose(frame) for frame in frames],
        "levels": levels(prim, mesh),
        "mesh_source": str(mesh.GetPointsAttr().GetPropertyStack(Usd.TimeCode.Default())[0].path),
    }


def view(frustum: Any) -> list[list[float]]:
    """The matrix from the world to the picture."""
    return [list(row) for row in frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix()]


def main(path: str, frames: list[float]) -> None:
    stage = Usd.Stage.Open(path, load=Usd.Stage.LoadNone)
    unloaded = [Path(layer.identifier).name for layer in stage.GetUsedLayers()]
    stage.Load()
    parts = stage.GetPrimAtPath("/Crowd").GetChildren()
    ground = [prim for prim in parts if prim.GetName().startswith(("terrain", "set_"))]
    summary = {
        "faults": faults(stage),
        "layers_before_loading": unloaded,
        "up": UsdGeom.GetStageUpAxis(stage),
        "metres_per_unit": UsdGeom.GetStageMetersPerUnit(stage),
        "fps": stage.GetTimeCodesPerSecond(),
        "frames": [stage.GetStartTimeCode(), stage.GetEndTimeCode()],
        "scene": stage.GetRootLayer().customLayerData["scene"],
        "ground_points": sum(len(UsdGeom.Mesh(prim).GetPointsAttr().Get()) for prim in ground),
        "camera": [view(UsdGeom.Camera.Get(stage, "/Crowd/camera").GetCamera(frame).frustum) for frame in frames],
        "materials": len(stage.GetPrimAtPath("/Crowd/Looks").GetChildren()),
        "walkers": [walker(prim, frames) for prim in [prim for prim in stage.Traverse() if prim.IsA(UsdSkel.Root)]],
    }
    json.dump(summary, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], [float(frame) for frame in sys.argv[2:]])
