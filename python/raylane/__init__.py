"""Exact, batched ray tracing: casts, collision queries, sections, sensors and pictures.

>>> scene = Scene()
>>> scene.add_sphere((0, 0, 0), 1)
0
>>> float(scene.cast((0, 0, 5), (0, 0, -1)).t)
4.0
"""

from . import _native
from ._meshes import read_mesh
from ._picture import Picture, merge
from ._results import AllHits, Hits, Nearest, Overlaps
from ._scene import Scene
from ._sections import Section, Sections
from ._sensors import Scan, Sensor, load_poses

__version__: str = _native.version()
__all__ = [
    "AllHits",
    "Hits",
    "Nearest",
    "Overlaps",
    "Picture",
    "Scan",
    "Scene",
    "Section",
    "Sections",
    "Sensor",
    "load_poses",
    "merge",
    "read_mesh",
]
