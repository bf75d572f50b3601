"""Raylane's renderer against Mitsuba, Cycles and POV-Ray. docs/render-performance.md has the method."""
