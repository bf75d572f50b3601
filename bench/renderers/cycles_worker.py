"""Runs inside Blender 3.4: blender --background --python cycles_worker.py -- SCENE.json OUTPUT.exr

Each line of standard input asks for a picture, with two sets of Cycles' properties: those that may need the scene to be
built again, and those that do not.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

# Blender's z is up. Of the turns that make it so, this one also lines up its panoramas with Raylane's.
BLENDER_FROM_SCENE = Matrix([(0, 0, -1), (-1, 0, 0), (0, 1, 0)])
# Its Gaussian's deviation is a quarter of the width. This gives it that of a tent of radius 1.
FILTER_WIDTH = 4 / math.sqrt(6)


def place(data: Any, position: Any = (0, 0, 0), direction: Any = None) -> Any:
    thing = bpy.data.objects.new(data.name, data)
    thing.location = BLENDER_FROM_SCENE @ Vector(position)
    if direction:
        thing.rotation_euler = (BLENDER_FROM_SCENE @ Vector(direction)).to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(thing)
    return thing


def diffuse(colors: list[list[float]]) -> Any:
    """Plain with one colour, and checkered with two."""
    material = bpy.data.materials.new("diffuse")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    surface = nodes.new("ShaderNodeBsdfDiffuse")
    surface.inputs["Color"].default_value = (*colors[0], 1)
    links.new(surface.outputs[0], nodes["Material Output"].inputs["Surface"])
    if len(colors) == 2:
        checker = nodes.new("ShaderNodeTexChecker")
        checker.inputs["Scale"].default_value = 1
        checker.inputs["Color2"].default_value, checker.inputs["Color1"].default_value = ((*c, 1) for c in colors)
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Position"], checker.inputs["Vector"])
        links.new(checker.outputs["Color"], surface.inputs["Color"])
    return material


def add_object(description: dict[str, Any]) -> None:
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(description["vertices"], [], description["triangles"])
    mesh.transform(BLENDER_FROM_SCENE.to_4x4())
    mesh.polygons.foreach_set("use_smooth", [description["smooth"]] * len(mesh.polygons))
    mesh.materials.append(diffuse(description["colors"]))
    place(mesh)


def add_camera(eye: list[float], target: list[float], fov: float) -> None:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.angle_y, camera.clip_end = "VERTICAL", math.radians(fov), 1e6
    bpy.context.scene.camera = place(camera, eye, Vector(target) - Vector(eye))


def add_sun(direction: list[float], irradiance: float) -> None:
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy, sun.angle = irradiance, 0
    place(sun, direction=direction)


def add_lamp(center: list[float], side: float, radiance: list[float]) -> None:
    lamp = bpy.data.lights.new("lamp", "AREA")
    lamp.size, lamp.color = side, [channel / max(radiance) for channel in radiance]
    lamp.energy = 4 * side**2 * max(radiance)  # Blender 3 has 4 where physics has pi
    place(lamp, center).visible_camera = True


def add_sky(sky: str | list[float]) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    color = world.node_tree.nodes["Background"].inputs["Color"]
    if isinstance(sky, str):
        panorama = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        panorama.image = bpy.data.images.load(sky)
        world.node_tree.links.new(panorama.outputs["Color"], color)
    else:
        color.default_value = (*sky, 1)


def configure(size: list[int], bounces: int) -> None:
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine, render.use_persistent_data = "CYCLES", True
    render.use_compositing = render.use_sequencer = False
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.max_bounces = cycles.diffuse_bounces = bounces - 1  # its 0 is direct light
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = 0
    cycles.use_denoising = False
    cycles.pixel_filter_type, cycles.filter_width = "GAUSSIAN", FILTER_WIDTH


def build(scene: dict[str, Any]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    configure(scene["size"], scene["bounces"])
    for description in scene["objects"]:
        add_object(description)
    add_camera(**scene["camera"])
    add_sky(scene["sky"])
    if scene["sun"]:
        add_sun(**scene["sun"])
    if scene["lamp"]:
        add_lamp(**scene["lamp"])


def render_with(properties: dict[str, Any]) -> float:
    for name, value in properties.items():
        setattr(bpy.context.scene.cycles, name, value)
    bpy.context.scene.update_tag()  # or persistent data would hide the change
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def main() -> None:
    scene_file, output = sys.argv[-2:]
    build(json.loads(Path(scene_file).read_text()))
    built_with = None
    for line in sys.stdin:
        options, sampling = json.loads(line)
        if options != built_with:
            render_with({**options, "samples": 1})
            built_with = options
        seconds = render_with(sampling)
        bpy.data.images["Render Result"].save_render(output)
        print("Seconds taken:", seconds, flush=True)


if __name__ == "__main__":
    main()
