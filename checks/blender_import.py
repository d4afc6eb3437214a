"""Imports an export into Blender, renders one frame, and prints the processor time of each step as JSON.

Usage: python blender_import.py crowd.usda|crowd.glb|BVH_FOLDER FPS FRAME picture.png [DISTANCE]

It needs `bpy`. It looks through the export's camera, or at the middle of the walkers from DISTANCE metres.
"""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy  # type: ignore
from mathutils import Vector  # type: ignore


def import_bvh(folder: Path) -> None:
    bpy.ops.wm.obj_import(filepath=str(folder / "terrain.obj"))
    for agent in json.loads((folder / "cast.json").read_text())["agents"]:
        bpy.ops.import_anim.bvh(filepath=str(folder / agent["file"]), frame_start=agent["first_frame"])


def flesh_out(armature: Any) -> None:
    """Bones are not rendered, so each gets a rod."""
    for bone in armature.pose.bones:
        head, tail = (armature.matrix_world @ end for end in (bone.head, bone.tail))
        turn = (tail - head).to_track_quat("Z", "Y").to_euler()
        middle, length = (head + tail) / 2, (tail - head).length
        bpy.ops.mesh.primitive_cylinder_add(vertices=6, radius=0.02, depth=length, location=middle, rotation=turn)


def look_at(target: Any, distance: float) -> Any:
    way = Vector((0.55, -0.75, 0.2 + 0.008 * distance)).normalized()
    bpy.ops.object.camera_add(location=target + way * distance, rotation=way.to_track_quat("Z", "Y").to_euler())
    return bpy.context.object


def render(picture: Path, camera: Any) -> None:
    scene = bpy.context.scene
    scene.camera = camera
    bpy.ops.object.light_add(type="SUN", rotation=(0.7, 0.0, 1.2))
    bpy.context.object.data.energy = 3.0
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.5, 0.6, 0.75, 1.0)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 6, False
    scene.cycles.max_bounces, scene.view_settings.view_transform = 1, "Standard"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 960, 540, str(picture.resolve())
    bpy.ops.render.render(write_still=True)


def main(path: Path, fps: int, frame: int, picture: Path, distance: float | None) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    times = [time.process_time()]
    if path.is_dir():
        import_bvh(path)
    elif path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    else:
        bpy.ops.wm.usd_import(filepath=str(path))
    times.append(time.process_time())
    bpy.context.scene.frame_set(frame)
    times.append(time.process_time())
    armatures = [thing for thing in bpy.data.objects if thing.type == "ARMATURE"]
    shown = [armature for armature in armatures if armature.matrix_world.median_scale > 0.01]
    pelvises = [armature.matrix_world @ armature.pose.bones[0].head for armature in shown]
    for armature in shown if path.is_dir() else []:
        flesh_out(armature)
    middle = sum(pelvises, Vector()) / len(pelvises)
    cameras = [thing for thing in bpy.data.objects if thing.type == "CAMERA"]
    render(picture, cameras[0] if cameras and distance is None else look_at(middle, distance or 8.0))
    times.append(time.process_time())
    seconds = dict(zip(["import_s", "pose_s", "render_s"], (round(b - a, 2) for a, b in pairwise(times))))
    print(json.dumps({"armatures": len(armatures), "shown": len(shown), "middle": list(middle), **seconds}))


if __name__ == "__main__":
    source, rate, number, output, *rest = sys.argv[1:]
    main(Path(source), int(rate), int(number), Path(output), float(rest[0]) if rest else None)
