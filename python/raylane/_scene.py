"""The scene, with the jobs that stand on its queries: sections, scans and pictures."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _native
from ._convert import Axis, PathLike, Progress, as_array, axis, doubles, path_bytes, warn
from ._picture import Picture
from ._queries import Queries, warn_of_stalls
from ._render import RenderOptions, render
from ._results import Fields
from ._sections import Sections
from ._sensors import Scan, SensorLike, as_paths, as_poses, as_sensor, chosen_frames, warn_of_zeros


def _precision(dtype: DTypeLike | None, poses: Any, in_world: bool) -> bool:
    """Whether it is float32."""
    if dtype is None:
        return bool(_native.precision_for_poses(poses, poses.size // 12, in_world))
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    return bool(np.dtype(dtype) == np.float32)


class Scene(Queries):
    """Objects to cast rays at, measure, slice, scan and render. It commits itself at the first query after a change.

    Any threads may use it at once; a change waits for the queries that are running.
    """

    def slice(
        self,
        planes: ArrayLike | None = None,
        *,
        layer_height: float | None = None,
        direction: Axis = "z",
        tolerance: float = 0,
        mask: int = 0,
        threads: int = 0,
        progress: Progress | None = None,
    ) -> Sections:
        """Cuts by one plane nx, ny, nz, d or by (N, 4) of them, or into layers from the lowest point up."""
        if (planes is None) == (layer_height is None):
            raise ValueError("give either planes or a layer_height")
        rows = None if planes is None else doubles(np.atleast_2d(as_array(planes, "planes")), "planes", -1, 4)
        request = _native.Slice(
            planes=rows,
            plane_count=0 if rows is None else len(rows),
            layer_height=layer_height,
            layer_direction=axis(direction, "direction"),
            tolerance=tolerance,
            mask=mask,
            threads=threads,
            progress=progress,
        )
        record = _native.Sections()
        try:
            _native.slice(self._handle, request, record)
            return Sections(record)
        finally:
            _native.sections_free(record)

    def scan(
        self,
        sensor: SensorLike,
        pose: ArrayLike | None = None,
        *,
        fields: Fields = None,
        in_world: bool = False,
        frame: int = 0,
        dtype: DTypeLike | None = None,
        mask: int = 0,
        threads: int = 0,
    ) -> Scan:
        """One frame. `pose` maps the sensor's body to the world; without it the sensor is placed as by `raylane scan`.

        Noise depends on the `frame` number. Results are float32, unless they are in the world and far from its origin.
        """
        ready = as_sensor(sensor)
        matrix = ready._pose(pose, self._handle)
        precision = _precision(dtype, matrix, in_world)
        scan = Scan.empty(fields, ready.shape, np.dtype(np.float32 if precision else np.float64))
        results = _native.Scan(precision=precision, **vars(scan))
        options = _native.ScanOptions(pose=matrix, frame=frame, in_world=in_world, mask=mask, threads=threads)
        _native.scan(self._handle, ready._handle, options, results)
        warn_of_stalls(results)
        scan._sensor, scan._precision = ready, precision
        return scan

    def record(
        self,
        sensor: SensorLike,
        poses: PathLike | ArrayLike,
        outputs: PathLike | Iterable[PathLike],
        *,
        frames: range | None = None,
        in_world: bool = False,
        dtype: DTypeLike | None = None,
        depth_scale: float = 0,
        normals: bool = False,
        mask: int = 0,
        threads: int = 0,
        progress: Progress | None = None,
    ) -> None:
        """Scans from (N, 4, 4) poses or a trajectory file into numbered files, as `raylane scan --poses` does."""
        ready = as_sensor(sensor)
        matrices, names = as_poses(poses), [path_bytes(name) for name in as_paths(outputs)]
        frames = chosen_frames(frames, len(matrices))
        if not frames:
            return
        recording = _native.Recording(
            poses=matrices,
            first=frames[0],
            end=frames[-1] + 1,
            step=frames.step,
            outputs=b"".join(bytes(ready._output(name)) for name in names),
            output_count=len(names),
            is_numbered=True,
            in_world=in_world,
            mask=mask,
            precision=_precision(dtype, matrices, in_world),
            save=_native.ScanSaveOptions(depth_scale=depth_scale, cloud_normals=normals),
            threads=threads,
            progress=progress,
        )
        _native.record(self._handle, ready._handle, recording)
        warn_of_stalls(recording)
        warn_of_zeros(recording.zeroed)
        if recording.empty_frames:
            warn(f"in {recording.empty_frames} of {recording.frames} frames the sensor saw nothing")

    def locate(
        self,
        sensor: SensorLike,
        pixels: ArrayLike,
        pose: ArrayLike | None = None,
        *,
        fields: Fields = None,
        mask: int = 0,
        threads: int = 0,
    ) -> Scan:
        """Where the lines of sight of a camera's (..., 2) pixels meet the scene, in the world's frame."""
        ready = as_sensor(sensor)
        options = _native.ScanOptions(pose=ready._pose(pose, self._handle), in_world=True, mask=mask, threads=threads)
        return ready._locate(_native.locate_pixels, self._handle, pixels, fields, options)

    def render(self, **options: Unpack[RenderOptions]) -> Picture:
        """Path-traces a picture. The scene stays as it is, whatever ground and light the picture is given."""
        return render(self._handle, options)
