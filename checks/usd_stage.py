"""Opens a stage with usd-core, validates it, skins each walker at some frames, and prints what it found as JSON.

Usage: python usd_stage.py crowd.usda FRAME...
"""

import json
import sys
from typing import Any

from pxr import Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation  # type: ignore


def faults(stage: Any) -> list[str]:
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    found = UsdValidation.ValidationContext(validators).Validate(stage)
    # usd-core comes without the definitions of the standard shaders.
    return [error.GetMessage() for error in found if "MissingShaderIdInRegistry" not in error.GetIdentifier()]


def walker(prim: Any, frames: list[float]) -> dict[str, Any]:
    cache = UsdSkel.Cache()
    cache.Populate(UsdSkel.Root(prim), Usd.PrimDefaultPredicate)
    (binding,) = cache.ComputeSkelBindings(UsdSkel.Root(prim), Usd.PrimDefaultPredicate)
    skeleton, (skin,) = cache.GetSkelQuery(binding.GetSkeleton()), binding.GetSkinningTargets()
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
        "first_colour": next(map(list, mesh.GetDisplayColorAttr().Get() or []), None),
        "mesh_source": str(mesh.GetPointsAttr().GetPropertyStack(Usd.TimeCode.Default())[0].path),
        "poses": [pose(frame) for frame in frames],
    }


def main(path: str, frames: list[float]) -> None:
    stage = Usd.Stage.Open(path)
    parts = stage.GetPrimAtPath("/Crowd").GetChildren()
    ground = [prim for prim in parts if prim.GetName().startswith(("terrain", "set_"))]
    summary = {
        "faults": faults(stage),
        "up": UsdGeom.GetStageUpAxis(stage),
        "metres_per_unit": UsdGeom.GetStageMetersPerUnit(stage),
        "fps": stage.GetTimeCodesPerSecond(),
        "frames": [stage.GetStartTimeCode(), stage.GetEndTimeCode()],
        "scene": stage.GetRootLayer().customLayerData["scene"],
        "ground_points": sum(len(UsdGeom.Mesh(prim).GetPointsAttr().Get()) for prim in ground),
        "walkers": [walker(prim, frames) for prim in stage.Traverse() if prim.IsA(UsdSkel.Root)],
    }
    json.dump(summary, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], [float(frame) for frame in sys.argv[2:]])
