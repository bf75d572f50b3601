"""Sections of a scene by planes."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, overload

import numpy as np

from . import _native
from ._batches import Arrays
from ._convert import Array, PathLike, choice, copied, path_bytes

Unit = Literal["mm", "cm", "m", "um", "in", "ft"]


class Section(NamedTuple):
    plane: Array  # nx, ny, nz, d
    area: float
    perimeter: float
    loops: list[Array]  # each (N, 3); outlines run anticlockwise seen from the normal's side, and holes clockwise
    parents: Array  # for each loop, the one directly round it, or -1
    loop_areas: Array  # negative for a hole
    loop_objects: Array
    open: list[Array]  # chains that do not close
    open_objects: Array


class _Polylines:
    def __init__(self, members: bytes, sections: int) -> None:
        lines = _native.Polylines(members)
        self.arrays: Arrays = {
            "section_offsets": copied(lines.section_offsets, np.intp, sections + 1),
            "point_offsets": copied(lines.point_offsets, np.intp, lines.count + 1),
            "points": copied(lines.points, np.float64, lines.point_count, 3),
            "lengths": copied(lines.lengths, np.float64, lines.count),
            "objects": copied(lines.objects, np.int32, lines.count),
        }

    def __len__(self) -> int:
        return len(self.arrays["lengths"])

    def span(self, section: int) -> slice:
        return slice(*self.arrays["section_offsets"][section : section + 2])

    def points(self, span: slice) -> list[Array]:
        offsets = self.arrays["point_offsets"]
        return [self.arrays["points"][offsets[line] : offsets[line + 1]] for line in range(span.start, span.stop)]

    def record(self) -> Any:
        return _native.Polylines(count=len(self), point_count=len(self.arrays["points"]), **self.arrays)


class Sections(Sequence[Section]):
    """A section for each plane or layer. `planes`, `areas` and `perimeters` have them all at once."""

    def __init__(self, record: Any) -> None:
        self.planes = copied(record.planes, np.float64, record.count, 4)
        self.areas = copied(record.areas, np.float64, record.count)
        self.perimeters = copied(record.perimeters, np.float64, record.count)
        self._loops, self._chains = _Polylines(record.loops, record.count), _Polylines(record.chains, record.count)
        self._loop_areas = copied(record.loop_areas, np.float64, len(self._loops))
        self._parents = copied(record.loop_parents, np.int32, len(self._loops))

    def __len__(self) -> int:
        return len(self.areas)

    def __repr__(self) -> str:
        return f"<Sections planes: {len(self)}, loops: {len(self._loops)}, open chains: {len(self._chains)}>"

    @overload
    def __getitem__(self, index: int) -> Section: ...
    @overload
    def __getitem__(self, index: slice) -> list[Section]: ...
    def __getitem__(self, index: int | slice) -> Section | list[Section]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        place = range(len(self))[index]
        loops, chains = self._loops.span(place), self._chains.span(place)
        return Section(
            self.planes[place],
            float(self.areas[place]),
            float(self.perimeters[place]),
            self._loops.points(loops),
            self._parents[loops],
            self._loop_areas[loops],
            self._loops.arrays["objects"][loops],
            self._chains.points(chains),
            self._chains.arrays["objects"][chains],
        )

    def save(self, path: PathLike, *, unit: Unit = "mm", in_place: bool = False) -> None:
        """Writes .json, or .svg or .dxf at true scale. Sections lie side by side unless they are to stay in place."""
        record = _native.Sections(
            count=len(self),
            planes=self.planes,
            areas=self.areas,
            perimeters=self.perimeters,
            loops=self._loops.record(),
            loop_areas=self._loop_areas,
            loop_parents=self._parents,
            chains=self._chains.record(),
        )
        options = _native.SectionFileOptions(
            unit=choice(unit, "unit", ("mm", "cm", "m", "um", "in", "ft")), in_place=in_place
        )
        _native.sections_save(path_bytes(path), record, options)
