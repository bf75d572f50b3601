"""From a pose to a depth image or a LiDAR's scan, against Open3D."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import open3d

import raylane

from ..meshes import Array
from .race import Entrants, Race, same_lengths, tensor
from .subjects import intrinsics

WIDTH, HEIGHT = 1280, 720
ELEVATIONS = np.linspace(22.5, -22.5, 128)
COLUMNS = 2048
DEPTH_TARGET, SCAN_TARGET = 5, 3


def race_sensor(
    entrants: Entrants, work: str, sensor: raylane.Sensor, pose: Array, make_rays: Callable[[], Any], target: float
) -> Iterator[Race]:
    """The second race spares Open3D the making of rays, as if the sensor never moved."""
    rays, cast = make_rays(), entrants.open3d.cast_rays
    distance = "range" if sensor.is_lidar else "depth"

    def scan(threads: int) -> Any:
        fields = distance, "object", "primitive"
        return getattr(entrants.scene.scan(sensor, pose, fields=fields, threads=threads), distance).ravel()

    def agreement(ours: Any, theirs: Any) -> Any:
        return same_lengths(entrants.subject, ours, theirs["t_hit"].numpy().ravel())

    yield Race(work, scan, "Open3D", [lambda threads: cast(make_rays(), threads)], agreement, target)
    yield Race(f"{work}, the peer's rays ready-made", scan, "Open3D", [partial(cast, rays)], agreement)


def depth_races(entrants: Entrants) -> Iterator[Race]:
    pose, matrix = entrants.subject.world_from_camera(), intrinsics(WIDTH, HEIGHT)
    # Open3D puts the first pixel's centre at (0.5, 0.5).
    camera = tensor(matrix + [[0, 0, 0.5], [0, 0, 0.5], [0, 0, 0]]), tensor(np.linalg.inv(pose)), WIDTH, HEIGHT
    make_rays = partial(open3d.t.geometry.RaycastingScene.create_rays_pinhole, *camera)
    sensor = raylane.Sensor.camera(matrix, WIDTH, HEIGHT)
    yield from race_sensor(entrants, "Depth image", sensor, pose, make_rays, DEPTH_TARGET)


def scan_races(entrants: Entrants) -> Iterator[Race]:
    pose = entrants.subject.world_from_lidar()
    azimuth, elevation = np.meshgrid(np.linspace(np.pi, -np.pi, COLUMNS, endpoint=False), np.radians(ELEVATIONS))
    directions = [np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)]
    # One product with a 1 beside each direction is NumPy's quickest way to both halves of the rays.
    beams = np.stack([*directions, np.ones_like(azimuth)], axis=-1, dtype=np.float32).reshape(-1, 4)
    posing = np.zeros((4, 6), np.float32)
    posing[3, :3], posing[:3, 3:] = pose[:3, 3], pose[:3, :3].T
    sensor = raylane.Sensor({"lidar": {"elevations": ELEVATIONS, "columns": COLUMNS}})
    yield from race_sensor(entrants, "LiDAR scan", sensor, pose, lambda: tensor(beams @ posing), SCAN_TARGET)
