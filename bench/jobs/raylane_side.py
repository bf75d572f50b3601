"""Raylane's side of every race, through ctypes. Like the peers' calls, each of these allocates what it returns."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from ctypes import Structure, c_bool, c_double, c_int, c_size_t, c_ssize_t, c_uint, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from ..library import call, open_library
from ..meshes import Array, Mesh

FLOAT32 = 1
Fields = dict[str, Array]
Scanner = Callable[[Array, int], Array]  # from a pose and a count of threads to distances


def struct(**kinds: Any) -> Any:
    """A struct of the public headers. Each keyword names one field or, joined by "__", several of one type."""
    fields = [(name, kind) for names, kind in kinds.items() for name in names.split("__")]
    return type("Struct", (Structure,), {"_fields_": fields})


View = struct(data=c_void_p, stride__axis_stride=c_ssize_t, shared=c_bool)
Callback = struct(report__user=c_void_p)
MeshView = struct(vertices=View, vertex_count=c_size_t, precision=c_int, triangles=c_void_p, triangle_count=c_size_t)
Rays = struct(
    count=c_size_t,
    precision=c_int,
    origins__directions__tmin__tmax__masks__from_object__from_primitive=View,
    image_width=c_size_t,
    both_sides=c_bool,
    threads=c_uint,
    progress=Callback,
)
Hits = struct(
    t__position__normal__front__object__primitive__u__v=c_void_p,
    stride__invalid_rays__stalled_rays=c_size_t,
    steps=c_void_p,
)
Allocate = ctypes.CFUNCTYPE(c_bool, c_void_p, c_size_t, ctypes.POINTER(Hits))
AllHits = struct(offsets=c_void_p, allocate=Allocate, user=c_void_p, invalid_rays__stalled_rays=c_size_t)
Points = struct(
    count=c_size_t, precision=c_int, positions__radii__masks=View, threads=c_uint, progress__warnings=Callback
)
Nearest = struct(
    distance__signed_distance__inside__position__normal__object__primitive=c_void_p, stride__invalid_points=c_size_t
)
Intrinsics = struct(fx__fy__cx__cy=c_double, width__height=c_uint, skew=c_double, model=c_int, distortion=c_double * 14)
Lidar = struct(beams__columns=c_uint, azimuths=c_double * 2, elevations__azimuth_offsets=c_double * 2048)
Noise = struct(sigma__linear__quadratic__dropout=c_double, seed=c_uint64)
SensorSpec = struct(
    camera=Intrinsics, lidar=Lidar, min_range__max_range=c_double, noise=Noise, axes=c_int, mount=c_double * 12
)
ScanOptions = struct(pose=c_void_p, frame=c_uint64, in_world=c_bool, mask__threads=c_uint, progress=Callback)
Scan = struct(
    precision=c_int, depth__range__position__normal__object__primitive=c_void_p, returns__stalled_rays=c_size_t
)
Slice = struct(
    planes=c_void_p,
    plane_count=c_size_t,
    layer_height=c_double,
    layer_direction=c_double * 3,
    tolerance=c_double,
    mask__threads=c_uint,
    progress__warnings=Callback,
)
Polylines = struct(count__point_count=c_size_t, section_offsets__point_offsets__points__lengths__objects=c_void_p)
Sections = struct(
    count=c_size_t,
    planes__areas__perimeters=ctypes.POINTER(c_double),
    loops=Polylines,
    loop_areas__loop_parents=c_void_p,
    chains=Polylines,
)

ITEM_TYPES = {"inside": "?", "object": "i4", "primitive": "i4", "position": "3f4", "normal": "3f4"}


def view(rows: Array) -> Any:
    return View(rows.ctypes.data, *rows.strides)


def make_room(results: Any, names: tuple[str, ...], count: int) -> Fields:
    """Points the named fields of `results` at new arrays."""
    fields = {name: np.empty(count, ITEM_TYPES.get(name, "f4")) for name in names}
    for name, array in fields.items():
        setattr(results, name, array.ctypes.data)
    return fields


class Raylane:
    """A committed scene of one mesh. Points and rays are float32."""

    def __init__(self, build: Path, mesh: Mesh) -> None:
        self.library, self.scene = open_library(build, "raylane"), c_void_p()
        call(self.library.raylane_scene_create, None, ctypes.byref(self.scene))
        given = MeshView(view(mesh.vertices), len(mesh.vertices), FLOAT32, mesh.triangles.ctypes.data)
        given.triangle_count = len(mesh.triangles)
        call(self.library.raylane_add_mesh, self.scene, given, None)
        call(self.library.raylane_scene_commit, self.scene, None)

    def close(self) -> None:
        self.library.raylane_scene_destroy(self.scene)

    def nearest(self, points: Array, names: tuple[str, ...], threads: int) -> Fields:
        nearest = Nearest()
        fields = make_room(nearest, names, len(points))
        call(
            self.library.raylane_nearest,
            self.scene,
            Points(len(points), FLOAT32, view(points), threads=threads),
            nearest,
        )
        return fields

    def cast_all(self, rays: Array, names: tuple[str, ...], threads: int) -> Fields:
        rows = rays.reshape(-1, 6)
        fields: Fields = {"offsets": np.empty(len(rows) + 1, np.uintp)}

        def allocate(_: int, total: int, hits: Any) -> bool:
            fields.update(make_room(hits.contents, names, total))
            return True

        given = Rays(len(rows), FLOAT32, view(rows[:, :3]), view(rows[:, 3:]), threads=threads)
        call(
            self.library.raylane_cast_all, self.scene, given, AllHits(fields["offsets"].ctypes.data, Allocate(allocate))
        )
        return fields

    def depth_camera(self, matrix: Array, width: int, height: int) -> AbstractContextManager[Scanner]:
        camera = Intrinsics(matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2], width, height)
        return self.sensor(SensorSpec(camera), "depth", width * height)

    def lidar(self, elevations: Array, columns: int) -> AbstractContextManager[Scanner]:
        lidar = Lidar(len(elevations), columns, elevations=tuple(elevations))
        return self.sensor(SensorSpec(lidar=lidar), "range", len(elevations) * columns)

    @contextmanager
    def sensor(self, spec: Any, distance: str, pixels: int) -> Iterator[Scanner]:
        sensor = c_void_p()
        call(self.library.raylane_sensor_create, spec, ctypes.byref(sensor))

        def scan(pose: Array, threads: int) -> Array:
            rows, results = np.ascontiguousarray(pose), Scan(FLOAT32)
            fields = make_room(results, (distance, "object", "primitive"), pixels)
            call(self.library.raylane_scan, self.scene, sensor, ScanOptions(rows.ctypes.data, threads=threads), results)
            return fields[distance]

        try:
            yield scan
        finally:
            self.library.raylane_sensor_destroy(sensor)

    def slice(self, heights: Array, threads: int) -> Array:
        """Finds the loops at each z, and returns their perimeters."""
        planes, sections = np.array([(0, 0, 1, height) for height in heights]), Sections()
        call(self.library.raylane_slice, self.scene, Slice(planes.ctypes.data, len(planes), threads=threads), sections)
        perimeters = np.array(sections.perimeters[: sections.count])
        self.library.raylane_sections_free(ctypes.byref(sections))
        return perimeters
