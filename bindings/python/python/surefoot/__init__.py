"""A crowd simulator whose feet do not slide, and which proves it."""

from ._crowd import Crowd, Frame, Member, stats
from ._native import Error
from ._planting import Bone, FootPlanter, plant_feet
from ._render import render
from ._sweep import sweep

__all__ = ["Bone", "Crowd", "Error", "FootPlanter", "Frame", "Member", "plant_feet", "render", "stats", "sweep"]
