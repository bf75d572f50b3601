"""What the tests of model files share: a small picture, and a square that shows a material as it is."""

import struct
import zlib

import numpy as np
from picture_files import read_pfm

RED, GREEN, BLUE, WHITE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]])


def as_png(colors):
    """Each of the RGB or RGBA values, from 0 to 1 and in rows from the top, becomes a block of 8 by 8 pixels."""
    pixels = np.rint(np.array(colors) * 255).astype(np.uint8).repeat(8, 0).repeat(8, 1)
    height, width, channels = pixels.shape

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = struct.pack(">IIBBBBB", width, height, 8, {3: 2, 4: 6}[channels], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def render_square(raylane, folder, model, light="sky: {color: [1, 1, 1]}", warning=""):
    """The radiance at the middles of the quarters of the unit square in z = 0, seen from +z, in rows from the top.

    Under the white sky, that is a diffuse surface's colour.
    """
    (folder / "square.yaml").write_text(
        "camera: {eye: [0.5, 0.5, 10], target: [0.5, 0.5, 0], fov: 5.72}\n"
        f"{light}\nobjects: [{{shape: mesh, file: {model}}}]\n"
    )
    result = raylane("render", "square.yaml", "-o", "square.pfm", "--size", "16x16", "--spp", "256")
    assert warning in result.stderr if warning else result.stderr == ""
    return read_pfm(folder / "square.pfm").reshape(2, 8, 2, 8, 3)[:, 3:5, :, 3:5].mean(axis=(1, 3))
