"""Readers for what the command writes, from the formats' specifications."""

import struct
import zlib

import numpy as np


def read_pfm(path):
    """Rows from the top. A grey picture has no axis of channels."""
    magic, size, scale, data = path.read_bytes().split(b"\n", 3)
    channels = {b"PF": (3,), b"Pf": ()}[magic]
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, *channels)[::-1]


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
    assert depth == 8 and b"sRGB" in chunks and b"IEND" in chunks
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 1).all()
    return rows[:, 1:].reshape(height, width, {2: 3, 6: 4}[color_type]).cumsum(axis=1, dtype=np.uint8)


def read_exr(path):
    """Only what the command writes: ZIP scan lines. Returns the channels and the attributes' bytes, each by name."""
    data, attributes = path.read_bytes(), {}
    assert struct.unpack_from("<ii", data) == (20000630, 2)
    at = 8
    while data[at]:
        name, kind, _ = data[at : at + 80].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        (size,) = struct.unpack_from("<i", data, at - 4)
        attributes[name.decode()] = data[at : at + size]
        at += size
    types, listed = {}, attributes["channels"]
    while listed[0]:
        name, listed = listed.split(b"\0", 1)
        types[name.decode()], listed = {0: "<i4", 2: "<f4"}[listed[0]], listed[16:]
    width, height = np.frombuffer(attributes["dataWindow"], "<i4")[2:] + 1
    blocks = []
    for start in struct.unpack_from(f"<{(height + 15) // 16}Q", data, at + 1):
        row, size = struct.unpack_from("<ii", data, start)
        block = data[start + 8 : start + 8 + size]
        if size < min(16, height - row) * width * len(types) * 4:
            steps = np.frombuffer(zlib.decompress(block), np.uint8) ^ 128
            block = (steps.cumsum(dtype=np.uint8) ^ 128).reshape(2, -1).T.tobytes()
        blocks.append(block)
    values = np.frombuffer(b"".join(blocks), "<i4").reshape(height, len(types), width)
    return {name: values[:, i].view(kind) for i, (name, kind) in enumerate(types.items())}, attributes
