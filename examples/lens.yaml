# Depth of field, a spot light and glowing beads:  raylane render examples/lens.yaml --spp 256
version: 1

camera: {eye: [0, 1.3, 6], target: [0.1, 0.45, 0], fov: 20, aperture: 0.28}
sky: {color: [0.03, 0.04, 0.08]}
lights:
  - {type: spot, position: [-3, 5, 3], direction: [3, -4.7, -3], intensity: 150, angle: 30, inner_angle: 16}

objects:
  - {shape: plane, normal: [0, 1, 0], material: {color: {type: stripes, frequency: 2, colors: [0.5, 0.2]}}}
  - {shape: sphere, center: [0, 0.5, 0], radius: 0.5, material: {color: [0.02, 0.25, 0.33], roughness: 0.45}}
  - {shape: box, min: [-0.25, 0, -0.25], max: [0.25, 0.5, 0.25], rotate: [0, 30, 0], translate: [1, 0, -0.8], material: {color: [0.8, 0.13, 0.06]}}
  - &bead {shape: sphere, radius: 0.09, translate: [-2.9, 0.7, -6], material: {color: 0, emission: [14, 7, 2]}}
  - {<<: *bead, translate: [-1.9, 0.4, -6.5]}
  - {<<: *bead, translate: [-1.3, 0.9, -7]}
  - {<<: *bead, translate: [1.5, 1.1, -7]}
  - {<<: *bead, translate: [2.4, 0.8, -6.5]}
  - {<<: *bead, translate: [3.2, 0.4, -6]}
