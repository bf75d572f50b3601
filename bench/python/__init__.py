"""The Python package against Open3D, trimesh, the C API and itself. docs/python-performance.md has the method."""
