"""A scene's life: loading, changing and pickling it."""

from collections.abc import Mapping
from typing import Any, Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._convert import PathLike, as_text, choice, doubles, naming, path_bytes, transforms
from ._meshes import mesh_arrays, mesh_record, vertex_members

Quality = Literal["default", "high"]
Keys = Mapping[str, Any]


class Placing(TypedDict, total=False):
    transform: ArrayLike | None  # 4 x 4 or 3 x 4, from the object to the world
    mask: int  # a query sees the object if their masks share a bit
    sides: Literal["both", "front"]


class ObjectOptions(Placing, total=False):
    material: Keys | None  # as in a scene file


def _placing(transform: ArrayLike | None = None, mask: int = 0, sides: str = "both") -> Any:
    matrix = None if transform is None else transforms(transform, "transform")
    return _native.ObjectOptions(world_from_object=matrix, mask=mask, sides=choice(sides, "sides", ("both", "front")))


def packed(handle: Any) -> bytes:
    place = _native.Bytes()
    try:
        _native.document_pack(handle, place)
        return bytes(_native.view(place.data, place.size))
    finally:
        _native.free(place.data)


class Document:
    _handle: Any

    def __init__(self, mesh: Any = None, *, threads: int = 0, quality: Quality = "default") -> None:
        """An empty scene, or one with a trimesh or an Open3D mesh. 0 threads means every core."""
        self._handle = _native.document_create(self._configure(threads, quality))
        if mesh is not None:
            self.add_mesh(mesh)

    def _configure(self, threads: int, quality: str, materials: bool = True, root: PathLike | None = None) -> Any:
        self._settings = (threads, quality)
        self._materials: dict[bytes, int] = {}
        # The document keeps pointing at this.
        self._root = None if root is None else path_bytes(root)
        scene = _native.SceneOptions(threads=threads, quality=choice(quality, "quality", ("default", "high")))
        return _native.DocumentOptions(scene=scene, geometry_only=not materials, root=self._root)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        threads: int = 0,
        quality: Quality = "default",
        materials: bool = True,
        root: PathLike | None = None,
    ) -> Self:
        """Reads a scene file or a model. `root` is where its textures may lie; `materials=False` skips them."""
        scene = cls.__new__(cls)
        scene._handle = _native.document_load(path_bytes(path), scene._configure(threads, quality, materials, root))
        return scene

    @classmethod
    def demo(cls, *, threads: int = 0) -> Self:
        """The built-in scene: a few shapes on a checkered ground."""
        scene = cls.__new__(cls)
        scene._handle = _native.document_demo(scene._configure(threads, "default"))
        return scene

    def __getstate__(self) -> tuple[Any, ...]:
        return packed(self._handle), self._settings

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, settings = state
        self._handle = _native.document_unpack(_native.Bytes(data=data, size=len(data)), self._configure(*settings))

    def _material_id(self, material: Keys) -> int:
        text = as_text(material)
        if text not in self._materials:
            place = np.zeros(1, np.uint32)
            with naming("material"):
                _native.document_add_material(self._handle, text, place)
            self._materials[text] = int(place[0])
        return self._materials[text]

    def _add(self, add: Any, shape: Any, material: Keys | None = None, **placing: Any) -> int:
        material_id = None if material is None else self._material_id(material)
        added: int = add(self._handle, shape, _placing(**placing) if placing else None)
        if add is _native.add_instance:
            _native.share_materials(self._handle, added, shape)
        if material_id is not None:
            _native.set_material(self._handle, added, material_id)
        return added

    def _add_text(self, name: str, keys: Keys) -> int:
        first = np.zeros(1, np.int32)
        with naming(name):
            _native.document_add(self._handle, as_text(keys), first)
        return int(first[0])

    def add_mesh(self, vertices: Any, faces: ArrayLike | None = None, **options: Unpack[ObjectOptions]) -> int:
        """Copies (N, 3) vertices and (M, 3) indices, or (M, 3, 3) corners, or a trimesh or an Open3D mesh.

        Like every `add_` of a shape, it returns the new object's id.
        """
        arrays = mesh_arrays(vertices) if faces is None else (vertices, faces)
        return self._add(_native.add_mesh, mesh_record(*arrays), **options)

    def add_plane(
        self,
        point: ArrayLike = (0, 0, 0),
        normal: ArrayLike | None = None,
        *,
        offset: float = 0,
        **options: Unpack[ObjectOptions],
    ) -> int:
        """The points P with normal . (P - point) = offset."""
        if normal is None:
            raise ValueError("a plane needs a normal: add_plane(point, normal) or add_plane(normal=..., offset=...)")
        plane = _native.Plane(point=doubles(point, "point", 3), normal=doubles(normal, "normal", 3), offset=offset)
        return self._add(_native.add_plane, plane, **options)

    def add_disc(self, center: ArrayLike, normal: ArrayLike, radius: float, **options: Unpack[ObjectOptions]) -> int:
        disc = _native.Disc(center=doubles(center, "center", 3), normal=doubles(normal, "normal", 3), radius=radius)
        return self._add(_native.add_disc, disc, **options)

    def add_polygon(self, vertices: ArrayLike, **options: Unpack[ObjectOptions]) -> int:
        """Convex and flat, anticlockwise seen from the front."""
        corners = doubles(vertices, "vertices", -1, 3)
        return self._add(_native.add_polygon, _native.Polygon(vertices=corners, vertex_count=len(corners)), **options)

    def add_box(self, min: ArrayLike, max: ArrayLike, **options: Unpack[ObjectOptions]) -> int:
        return self._add(
            _native.add_box, _native.Box(min=doubles(min, "min", 3), max=doubles(max, "max", 3)), **options
        )

    def add_sphere(self, center: ArrayLike, radius: float, **options: Unpack[ObjectOptions]) -> int:
        return self._add(
            _native.add_sphere, _native.Sphere(center=doubles(center, "center", 3), radius=radius), **options
        )

    def add_sdf(self, field: Keys, **options: Unpack[ObjectOptions]) -> int:
        """A distance field, with the keys of a scene file: {"type": "torus", "radius": 1, "tube_radius": 0.2}."""
        return self._add(self._add_object_text, {"shape": "sdf", "field": field}, **options)

    def _add_object_text(self, handle: Any, keys: Keys, placing: Any) -> int:
        added = self._add_text("field", {"objects": [keys]})
        try:
            _native.place_object(handle, added, placing)
        except ValueError:
            self.remove(added)
            raise
        return added

    def add_instance(self, source: int, **options: Unpack[ObjectOptions]) -> int:
        """An object that shares the geometry and the materials of `source`, but not its transform, mask or sides."""
        with naming("source"):
            return self._add(_native.add_instance, source, **options)

    def place(self, object: int, **options: Unpack[Placing]) -> None:
        """Replaces an object's transform, mask and sides. No mesh is rebuilt."""
        _native.place_object(self._handle, object, _placing(**options))

    def remove(self, object: int) -> None:
        """Other objects keep their ids."""
        _native.remove_object(self._handle, object)

    def move_vertices(self, object: int, vertices: ArrayLike, *, rebuild: bool = False) -> None:
        """New vertices for the same faces. The tree is refitted, or built anew if they have moved far."""
        _native.move_vertices(self._handle, object, _native.MovedVertices(**vertex_members(vertices), rebuild=rebuild))

    def set_material(self, object: int, material: Keys) -> None:
        if not 0 <= object < _native.object_count(self._handle):
            raise ValueError(f"the scene has no object {object}")
        _native.set_material(self._handle, object, self._material_id(material))

    def add_light(self, type: Literal["sun", "point", "spot"], **keys: Any) -> None:
        """This and the next two take the keys of a scene file."""
        self._add_text("light", {"lights": [{"type": type, **keys}]})

    def set_sky(self, **keys: Any) -> None:
        self._add_text("sky", {"sky": keys})

    def set_camera(self, **keys: Any) -> None:
        self._add_text("camera", {"camera": keys})

    def commit(self) -> None:
        """Builds the trees now. Otherwise the next query does."""
        _native.scene_commit(self._handle)

    @property
    def bounds(self) -> np.ndarray[Any, np.dtype[np.float64]] | None:
        """[min, max] of the bounded objects, or None if there are none."""
        bounds = np.empty((2, 3))
        _native.scene_bounds(self._handle, bounds)
        return bounds if bounds[0, 0] <= bounds[1, 0] else None

    def info(self) -> dict[str, Any]:
        """What `raylane info --json` prints."""
        info, closure, bounds = _native.scene_info(self._handle), _native.Closure(), self.bounds
        _native.scene_closure(self._handle, closure)
        return {
            "triangles": info.triangles,
            "area": info.area,
            "bounds": None if bounds is None else bounds.tolist(),
            "closed": closure.open_meshes == 0 if closure.meshes else None,
            "open_edges": closure.open_edges,
            "objects": info.objects,
            "unbounded_objects": info.unbounded_objects,
            "isa": _native.isa_name(info.isa),
            "threads": info.threads,
        }

    def __repr__(self) -> str:
        info = _native.scene_info(self._handle)
        return f"<{type(self).__name__} objects: {info.objects}, triangles: {info.triangles}>"
