"""Builds small glTF files."""

import base64
import json
import struct

import numpy as np

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [[0, 0, 0], [3, 0, 0], [0, 4, 0]]

# The rectangle from (0, 0, 0) to (3, 2, 0), from Draco 1.5.5. Attribute 0 is the colour (255, 0, 51, 255) in bytes,
# and attribute 1 the position, in 12 bits.
DRACO_RECTANGLE = bytes.fromhex(
    "445241434f02020101000000040201020000011fff0111ff011102000000ff0000010202040000010100090300010201010101016701340108"
    "ff8f010404009e4d8d00000000ff000000010101000d03012001102301100300149008805505000100000000ff0f00000000000000000000"
    "00000000000040400c"
)


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf(dict):
    """The JSON, and one buffer. Each method that adds an element returns its index."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"})
        self.data = b""

    def add(self, table, **item):
        self.setdefault(table, []).append(item)
        return len(self[table]) - 1

    def view(self, data, **more):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **more)

    def layout(self, count, width, kind="f4", **more):
        return self.add("accessors", count=count, type=SHAPES[width], componentType=COMPONENT_TYPES[kind], **more)

    def accessor(self, rows, kind="f4", **more):
        array = np.array(rows, kind).reshape(len(rows), -1)
        return self.layout(*array.shape, kind, bufferView=self.view(array.tobytes()), **more)

    def primitive(self, positions=TRIANGLE, attributes=None, **more):
        """`positions` are rows, or an accessor."""
        accessor = positions if isinstance(positions, int) else self.accessor(positions)
        return {"attributes": {"POSITION": accessor, **(attributes or {})}, **more}

    def mesh(self, *arguments, **more):
        return self.add("meshes", primitives=[self.primitive(*arguments, **more)])

    def root(self, **node):
        index = self.add("nodes", **node)
        self.setdefault("scenes", [{"nodes": []}])[0]["nodes"].append(index)
        return index

    def text(self, **buffer):
        return json.dumps({"buffers": [{"byteLength": len(self.data), **buffer}], **self})

    def save(self, path):
        if path.suffix.lower() == ".gltf":
            path.write_text(self.text(uri=data_uri(self.data)))
            return
        text = self.text().encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def one_triangle():
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(indices=gltf.accessor([0, 1, 2], "u2")))
    return gltf


def draco_primitive(gltf, data=DRACO_RECTANGLE, **more):
    extension = {"bufferView": gltf.view(data), "attributes": {"COLOR_0": 0, "POSITION": 1}}
    return gltf.primitive(
        gltf.layout(4, 3),
        {"COLOR_0": gltf.layout(4, 4, "u1", normalized=True)},
        indices=gltf.layout(6, 1, "u2"),
        extensions={"KHR_draco_mesh_compression": extension},
        **more,
    )
