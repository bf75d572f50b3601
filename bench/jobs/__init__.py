"""Collision, sensors and sections against Open3D, trimesh and manifold3d. docs/job-performance.md has the method."""
