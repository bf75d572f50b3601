"""Depth cameras and LiDARs, their poses, and what they see."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._batches import FLOAT32, FLOAT64, Arrays, Batch
from ._convert import Array, Axis, PathLike, as_text, axis, copied, doubles, naming, path_bytes, point, transforms, warn
from ._results import Fields, Results


class Scan(Results):
    """Arrays with an item for each pixel. A miss has infinite distances, ids of -1, and NaN elsewhere."""

    FIELDS = ("depth", "range", "position", "normal", "object", "primitive")

    depth: Array
    range: Array
    position: Array
    normal: Array
    object: Array
    primitive: Array
    _sensor: "Sensor"
    _precision: bool

    @property
    def points(self) -> Array:
        """The positions of the returns, as (N, 3)."""
        return np.asarray(self.position[~np.isnan(self.position[..., 0])])

    def _whole_arrays(self) -> Arrays:
        """As the library wrote them, though the caller may have replaced some."""
        given = {field: array for field, array in vars(self).items() if field in self.FIELDS}
        forms = vars(Scan.empty(given, self._sensor.shape, FLOAT32 if self._precision else FLOAT64))
        for field, form in forms.items():
            if np.shape(given[field]) != form.shape:
                raise ValueError(f"{field} must have the shape {form.shape}, not {np.shape(given[field])}")
        return {field: np.ascontiguousarray(given[field], form.dtype) for field, form in forms.items()}

    def save(self, name: PathLike, *, depth_scale: float = 0, normals: bool = False) -> None:
        """Writes what the name asks for, as `raylane scan -o` does: depth.png, cloud.ply, normal=out.npy."""
        if "_sensor" not in vars(self):
            raise ValueError("only a whole scan can be saved")
        encoded, zeroed = path_bytes(name), np.zeros(1, np.uintp)
        arrays = self._whole_arrays()
        options = _native.ScanSaveOptions(depth_scale=depth_scale, cloud_normals=normals)
        scan = _native.Scan(precision=self._precision, **arrays)
        _native.scan_save(self._sensor._output(encoded), self._sensor._handle, scan, options, zeroed)
        warn_of_zeros(int(zeroed[0]))


def warn_of_zeros(count: int) -> None:
    if count:
        warn(f"{count} values do not fit a 16-bit PNG and are 0 there; give a depth_scale, or use .npy")


class Sensor:
    """A depth camera or a LiDAR with its rays worked out. It never changes, and any threads and scenes may share it."""

    def __init__(self, source: PathLike | Mapping[str, Any]) -> None:
        """From a preset's name, a sensor or calibration file, or a dict with the keys of a sensor file."""
        file = _native.SensorFile()
        if isinstance(source, Mapping):
            with naming("sensor"):
                _native.sensor_parse(as_text(source), file)
        else:
            _native.sensor_load(path_bytes(source), file)
        self.__setstate__(bytes(file))

    def __getstate__(self) -> bytes:
        return bytes(self._file)

    def __setstate__(self, state: bytes) -> None:
        self._file = _native.SensorFile(state)
        self._spec = _native.SensorSpec(self._file.spec)
        self._handle = _native.sensor_create(self._spec)
        info = _native.sensor_info(self._handle)
        self.shape: tuple[int, int] = (info.height, info.width)
        self.is_lidar: bool = info.is_lidar

    def __repr__(self) -> str:
        return f"<Sensor {'LiDAR' if self.is_lidar else 'camera'}, {self.shape[0]} rows of {self.shape[1]}>"

    @classmethod
    def camera(
        cls,
        matrix: ArrayLike,
        width: int,
        height: int,
        distortion: ArrayLike | None = None,
        *,
        fisheye: bool = False,
        **keys: Any,
    ) -> "Sensor":
        """From OpenCV's camera matrix and distortion coefficients. Other keywords are a sensor file's."""
        (fx, skew, cx), (_, fy, cy), last = doubles(matrix, "matrix", 3, 3)
        if last.tolist() != [0, 0, 1]:
            raise ValueError(f"the last row of matrix must be 0, 0, 1, not {last.tolist()}")
        lens = {"width": width, "height": height, "fx": fx, "fy": fy, "cx": cx, "cy": cy, "skew": skew}
        lens |= {"model": "fisheye"} if fisheye else {}
        lens |= {} if distortion is None else {"distortion": np.ravel(distortion)}
        return cls({"camera": lens, **keys})

    def _output(self, name: bytes) -> Any:
        """It points into `name`, which must outlive it."""
        output = _native.ScanOutput()
        _native.name_scan_output(name, self.is_lidar, output)
        return output

    def _pose(self, pose: ArrayLike | None, document: Any = None) -> Array:
        return (
            self._place(document, _native.Viewpoint(self._file.viewpoint)) if pose is None else transforms(pose, "pose")
        )

    def _place(self, document: Any, viewpoint: Any) -> Array:
        placement = _native.Placement()
        _native.place_sensor(document, self._spec, viewpoint, placement)
        return np.frombuffer(placement.pose).reshape(3, 4)

    def look_at(self, eye: ArrayLike, target: ArrayLike, up: Axis = "y") -> Array:
        """The 4 x 4 pose in which the sensor's body is at `eye` and faces `target`."""
        pose = np.eye(4)
        view = _native.Camera(eye=point(eye, "eye"), target=point(target, "target"), up=axis(up, "up"))
        _native.aim_sensor(self._spec, view, pose)
        return pose

    def project(self, points: ArrayLike, pose: ArrayLike | None = None) -> tuple[Array, Array]:
        """The pixels, as (..., 2), and the depths of points in the world. What the lens cannot see is NaN."""
        batch, matrix = Batch({"points": points}, {}), self._pose(pose)
        results = {"pixels": np.empty((*batch.shape, 2), batch.dtype), "depth": np.empty(batch.shape, batch.dtype)}
        for count, rows, room in batch.parts(results):
            _native.project_points(
                self._handle, _native.Projection(count=count, precision=batch.precision, pose=matrix, **rows, **room)
            )
        return results["pixels"], results["depth"]

    def _locate(self, locate: Any, target: Any, pixels: ArrayLike, fields: Fields, options: Any) -> Scan:
        batch = Batch({"coordinates": pixels}, {}, width=2)
        scan = Scan.empty(fields, batch.shape, np.dtype(np.float64))
        for count, rows, room in batch.parts(vars(scan)):
            locate(
                target,
                self._handle,
                _native.Pixels(count=count, precision=batch.precision, **rows),
                options,
                _native.Scan(**room),
            )
        return scan

    def locate_on_plane(
        self, pixels: ArrayLike, plane: ArrayLike, pose: ArrayLike | None = None, *, fields: Fields = None
    ) -> Scan:
        """Where the lines of sight of (..., 2) pixels meet the plane nx, ny, nz, d. Those above its horizon miss."""
        numbers = doubles(plane, "plane", 4)
        options = _native.ScanOptions(pose=self._pose(pose), in_world=True)
        return self._locate(
            _native.locate_pixels_on_plane,
            _native.Plane(normal=numbers[:3], offset=numbers[3]),
            pixels,
            fields,
            options,
        )


SensorLike = Sensor | PathLike | Mapping[str, Any]


def as_sensor(sensor: SensorLike) -> Sensor:
    return sensor if isinstance(sensor, Sensor) else Sensor(sensor)


def load_poses(path: PathLike) -> Array:
    """The (N, 4, 4) poses of a trajectory in TUM's or KITTI's form."""
    trajectory = _native.Trajectory()
    try:
        _native.trajectory_load(path_bytes(path), trajectory)
        poses = np.tile(np.eye(4), (trajectory.count, 1, 1))
        poses[:, :3] = copied(trajectory.poses, np.float64, trajectory.count, 3, 4)
        return poses
    finally:
        _native.trajectory_free(trajectory)


def as_poses(poses: PathLike | ArrayLike) -> Array:
    """As (N, 3, 4)."""
    return transforms(load_poses(poses) if isinstance(poses, str | bytes | os.PathLike) else poses, "poses", -1)


def chosen_frames(frames: range | None, count: int) -> range:
    if frames is not None and (frames.step < 0 or (frames and not 0 <= frames[0] <= frames[-1] < count)):
        raise ValueError(f"frames must run upward within the {count} poses, unlike {frames}")
    return range(count) if frames is None else frames


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[PathLike]:
    return [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)
