"""Readers for what raylane scan writes, from the formats' specifications."""

import re

import numpy as np


def read_ply(path):
    header, data = path.read_bytes().split(b"end_header\n", 1)
    types = {"float": "<f4", "double": "<f8", "int": "<i4", "uint16": "<u2"}
    fields = [line.split() for line in header.decode().splitlines() if line.startswith("property")]
    cloud = np.frombuffer(data, [(name, types[kind]) for _, kind, name in fields])
    assert f"element vertex {len(cloud)}\n" in header.decode()
    return cloud


def read_plain_exr(path):
    """Uncompressed scan lines, which end the file after their table of offsets. Returns the channels by name."""
    data = path.read_bytes()
    listed = data.split(b"chlist\0", 1)[1][4:].split(b"compression", 1)[0]
    channels = re.findall(rb"([\w.]+)\0([\0\2])[\0\1]{15}", listed)
    width, height = np.frombuffer(data.split(b"dataWindow\0box2i\0", 1)[1][4:20], "<i4")[2:] + 1
    size = 8 + 4 * width * len(channels)
    start = len(data) - height * size
    assert (np.frombuffer(data[start - 8 * height : start], "<i8") == start + size * np.arange(height)).all()
    rows = np.frombuffer(data[start:], "<i4").reshape(height, -1)
    assert (rows[:, 0] == np.arange(height)).all() and (rows[:, 1] == size - 8).all()
    values = rows[:, 2:].reshape(height, len(channels), width)
    return {name.decode(): values[:, i].view("<f4" if kind[0] else "<i4") for i, (name, kind) in enumerate(channels)}
