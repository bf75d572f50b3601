"""FBX, COLLADA and 3MF files, which are read through assimp."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest
from model_files import QUARTERS, as_png, render_square
from picture_files import read_pfm


@pytest.fixture(autouse=True)
def needs_assimp(raylane, tmp_path):
    (tmp_path / "probe.dae").write_text("not a model")
    if "build Raylane again" in raylane("info", "probe.dae", status=1).stderr:
        pytest.skip("this build has no assimp")


def collada(nodes='<node id="n">{square}</node>', diffuse="<color>0.5 0.25 0.125 1</color>", up="Y_UP", meter=1):
    def source(name, numbers, axes):
        return f"""<source id="{name}"><float_array id="{name}-a" count="{4 * len(axes)}">{numbers}</float_array>
          <technique_common><accessor source="#{name}-a" count="4" stride="{len(axes)}">
          {"".join(f'<param name="{axis}" type="float"/>' for axis in axes)}</accessor></technique_common></source>"""

    square = """<instance_geometry url="#square"><bind_material><technique_common>
      <instance_material symbol="m" target="#paint"/></technique_common></bind_material></instance_geometry>"""
    return f"""<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
      <asset><unit meter="{meter}"/><up_axis>{up}</up_axis></asset>
      <library_images><image id="picture"><init_from>file:///C:/maps/Four%20Colors.png</init_from></image>
      </library_images><library_effects><effect id="effect"><profile_COMMON><technique sid="t">
        <lambert><diffuse>{diffuse}</diffuse></lambert></technique></profile_COMMON></effect></library_effects>
      <library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
      <library_geometries><geometry id="square"><mesh>
        {source("xyz", "0 0 0 1 0 0 1 1 0 0 1 0", "XYZ")}{source("uv", "0 0 1 0 1 1 0 1", "ST")}
        {source("normal", "0 .6 .8 " * 3 + "0 .6 .8", "XYZ")}
        <vertices id="v"><input semantic="POSITION" source="#xyz"/></vertices>
        <polylist count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
        <input semantic="TEXCOORD" source="#uv" offset="0" set="0"/><!--normals-->
        <vcount>4</vcount><p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>
      <library_visual_scenes><visual_scene id="s">{nodes.format(square=square)}</visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def three_mf(resources="", paint=("", ""), items='<item objectid="9"/>'):
    model = f"""<?xml version="1.0"?><model unit="millimeter"
      xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>{resources}
      <object id="9" type="model"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
      <vertex x="1" y="1" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles>
      <triangle v1="0" v2="1" v3="2" {paint[0]}/><triangle v1="0" v2="2" v3="3" {paint[1]}/>
      </triangles></mesh></object></resources><build>{items}</build></model>"""
    relations = """<?xml version="1.0"?>
      <Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r"
      Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"""
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", relations)
        archive.writestr("3D/3dmodel.model", model)
    return package.getvalue()


def fbx(up=1, vertices="0,0,0,1,0,0,1,1,0,0,1,0"):
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UpAxis", "int", "Integer", "",{up}
  }}
}}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *12 {{
      a: {vertices}
    }}
    PolygonVertexIndex: *4 {{
      a: 0,1,2,-4
    }}
    LayerElementUV: 0 {{
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *8 {{
        a: 0,0,1,0,1,1,0,1
      }}
    }}
    Layer: 0 {{
      LayerElement: {{
        Type: "LayerElementUV"
        TypedIndex: 0
      }}
      LayerElement: {{
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }}
    }}
    LayerElementMaterial: 0 {{
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {{
        a: 0
      }}
    }}
  }}
  Model: 2, "Model::square", "Mesh" {{
    Version: 232
  }}
  Material: 3, "Material::paint", "" {{
    ShadingModel: "lambert"
  }}
  Texture: 4, "Texture::four", "" {{
    RelativeFilename: "maps\\four.png"
  }}
  Video: 5, "Video::four", "Clip" {{
    RelativeFilename: "maps\\four.png"
    Content: , "{base64.b64encode(as_png(QUARTERS)).decode()}"
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3, "DiffuseColor"
  C: "OO",5,4
}}
"""


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


def cast_down(raylane, model, points):
    rays = "".join(f"{x},{y},9,0,0,-1\n" for x, y in points)
    table = raylane("cast", model, "--rays", "-", input=rays).stdout
    return np.genfromtxt(io.StringIO(table), delimiter=",", names=True)


def test_nodes_are_composed_in_doubles_and_keep_their_order(raylane, save):
    nodes = """<node id="a"><translate>5400000 0 0</translate><node id="b"><translate>0.125 0 1</translate>{square}
      </node></node><node id="c"><scale>-1 1 1</scale>{square}</node>"""
    model = save("two.dae", collada(nodes))
    assert json.loads(raylane("info", model, "--json").stdout)["bounds"] == [[-1, 0, 0], [5400001.125, 1, 1]]
    hits = cast_down(raylane, model, [(5400001, 0.25), (5400000.25, 0.75), (-0.25, 0.75)])
    assert hits["t"].tolist() == [8, 8, 9]
    assert hits["primitive"].tolist() == [0, 1, 2]
    assert hits["front"].all()


def test_collada_is_turned_y_up_and_measured_in_metres(raylane, save):
    model = save("flat.DAE", collada(up="Z_UP", meter=0.5))
    assert json.loads(raylane("info", model, "--json").stdout)["bounds"] == [[0, 0, -0.5], [0.5, 0, 0]]


def test_3mf_items_are_placed_by_their_transforms(raylane, save):
    model = save("plate.3mf", three_mf(items='<item objectid="9" transform="2 0 0 0 2 0 0 0 2 10 20 30"/>'))
    assert json.loads(raylane("info", model, "--json").stdout)["bounds"] == [[10, 20, 30], [12, 22, 30]]


def test_fbx_stands_on_the_axis_that_it_names(raylane, save, tmp_path):
    def picture(model):
        raylane("render", model, "-o", "out.pfm", "--size", "16x16", "--spp", "64")
        return read_pfm(tmp_path / "out.pfm")

    y_up = picture(save("y.fbx", fbx(1, "0,0,0,1,0,0,1,2,0,0,2,0")))
    assert np.abs(picture(save("z.fbx", fbx(2, "0,0,0,1,0,0,1,0,2,0,0,2"))) - y_up).mean() < 0.02
    assert np.abs(picture(save("lying.fbx", fbx(1, "0,0,0,1,0,0,1,0,2,0,0,2"))) - y_up).mean() > 0.02


def test_colors_are_linear_in_collada_and_srgb_in_3mf(raylane, save, tmp_path):
    image = render_square(raylane, tmp_path, save("paint.dae", collada()))
    assert image.mean(axis=(0, 1)) == pytest.approx([0.5, 0.25, 0.125], abs=0.01)
    paints = '<basematerials id="1"><base name="orange" displaycolor="#FF8000"/></basematerials>'
    image = render_square(raylane, tmp_path, save("paint.3mf", three_mf(paints, ['pid="1" p1="0"'] * 2)))
    assert image.mean(axis=(0, 1)) == pytest.approx([1, 0.216, 0], abs=0.01)


def test_linked_and_embedded_textures_stand_upright(raylane, save, tmp_path):
    save("four colors.png", as_png(QUARTERS))
    linked = save("linked.dae", collada(diffuse='<texture texture="picture" texcoord="uv"/>'))
    for model in [linked, save("embedded.fbx", fbx())]:
        assert render_square(raylane, tmp_path, model) == pytest.approx(QUARTERS, abs=0.02), model


def test_normals_follow_an_uneven_scale(raylane, save, tmp_path):
    text = collada('<node id="n"><scale>1 1 0.5</scale>{square}</node>', "<color>1 1 1 1</color>")
    model = save("smooth.dae", text.replace("<!--normals-->", '<input semantic="NORMAL" source="#normal" offset="0"/>'))
    light = f"sky: {{color: [0, 0, 0]}}\nlights: [{{type: sun, direction: [0, 0, -1], irradiance: {np.pi}}}]"
    assert render_square(raylane, tmp_path, model, light).mean() == pytest.approx(1.6 / np.hypot(0.6, 1.6), abs=0.03)


@pytest.mark.parametrize(
    ("name", "content"), [("a.dae", collada()), ("a.3mf", three_mf()), ("a.fbx", fbx())], ids=["dae", "3mf", "fbx"]
)
def test_file_cut_short_is_refused_by_name(raylane, save, name, content):
    assert f"{name}: " in raylane("info", save(name, content[: len(content) // 2]), status=1).stderr


def test_file_that_crashes_assimp_is_one_line_of_error(raylane, save):
    model = save("loop.dae", collada('<node id="n">{square}<instance_node url="#n"/></node>'))
    message = raylane("info", model, status=1).stderr
    assert "loop.dae: assimp" in message and message.count("\n") == 1


def test_file_of_nodes_alone_has_no_surface(raylane, save):
    assert "no surface" in raylane("info", save("bones.dae", collada('<node id="n"/>')), status=1).stderr
