"""Readers for what the command writes, from the formats' specifications."""

import struct
import zlib

import numpy as np


def read_pfm(path):
    """Rows from the top."""
    magic, size, scale, data = path.read_bytes().split(b"\n", 3)
    assert magic == b"PF"
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, 3)[::-1]


def read_png(path):
    """Only what the command writes: 8-bit sRGB, each byte stored less its neighbour to the left."""
    data, chunks = path.read_bytes(), {}
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    at = 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
        at += length + 12
    width, height, depth, color_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    assert (depth, color_type) == (8, 2) and b"sRGB" in chunks and b"IEND" in chunks
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 1).all()
    return rows[:, 1:].reshape(height, width, 3).cumsum(axis=1, dtype=np.uint8)
