# Distance fields beside a mesh and analytic shapes:  raylane render examples/fields.yaml --spp 128
version: 1

camera: {eye: [1.5, 3.4, 10], target: [0, 0.85, 0], fov: 24}
sky: {color: [0.3, 0.4, 0.6], horizon: 0.6}
lights:
  - {type: sun, direction: [1, -1.4, -0.8], irradiance: 2.6, color: [1, 0.93, 0.82], angle: 14}

objects:
  - {shape: plane, normal: [0, 1, 0], material: {color: {type: grid, frequency: 1, width: 0.03, colors: [0.42, 0.2]}}}

  # A ball of gyroid sheet
  - shape: sdf
    material: {color: [0.85, 0.45, 0.04], roughness: 0.45}
    field:
      type: smooth_intersection
      smoothness: 0.03
      fields:
        - {type: sphere, center: [0, 1.15, -0.5], radius: 1.15}
        - {type: shell, thickness: 0.07, field: {type: gyroid, period: 0.8}}

  # A twisted column on a round foot
  - shape: sdf
    material: {color: [0.02, 0.3, 0.38], roughness: 0.3}
    translate: [-2.4, 0, -0.6]
    field:
      type: smooth_union
      smoothness: 0.12
      fields:
        - {type: cylinder, from: [0, 0, 0], to: [0, 0.14, 0], radius: 0.75}
        - {type: twist, rate: 80, field: {type: rounded_box, min: [-0.38, 0.1, -0.38], max: [0.38, 2.4, 0.38], radius: 0.07}}

  # A block with a grid of holes and a hollow
  - shape: sdf
    material: {color: [0.75, 0.1, 0.05], roughness: 0.4}
    rotate: [0, -25, 0]
    translate: [2.3, 0, 0.2]
    field:
      type: smooth_subtraction
      smoothness: 0.04
      fields:
        - {type: rounded_box, min: [-0.7, 0, -0.7], max: [0.7, 1.1, 0.7], radius: 0.08}
        - {type: sphere, center: [0, 1.3, 0], radius: 0.55}
        - type: repeat
          count: [4, 2, 1]
          spacing: 0.3
          field: {type: cylinder, from: [-0.45, 0.25, -1], to: [-0.45, 0.25, 1], radius: 0.09}

  - {shape: sphere, center: [2.3, 1.2, 0.2], radius: 0.42, material: {type: mirror, color: 0.9}}
  - {shape: sdf, field: {type: torus, center: [-1.2, 0.2, 1.7], radius: 0.5, tube_radius: 0.2}, material: {type: glass}}
  - shape: mesh
    vertices: [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0, 1.7, 0]]
    triangles: [[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0], [0, 1, 2], [0, 2, 3]]
    scale: 0.33
    rotate: [0, 35, 0]
    translate: [1, 0, 2]
