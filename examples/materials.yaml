# Metal, plastic and glass, from smooth to rough, under two soft lights:  raylane render examples/materials.yaml --spp 256
version: 1

camera: {eye: [0, 6.2, 11.5], target: [0, 0.1, 0], fov: 24}
sky: {color: [0.3, 0.34, 0.42], horizon: 0.08}
lights:
  - {type: sun, direction: [1, -1.3, -0.5], irradiance: 2.2, color: [1, 0.92, 0.8], angle: 24, caustics: true}
  - {type: sun, direction: [-1, -0.6, 0.7], irradiance: 0.8, color: [0.7, 0.85, 1], angle: 40, caustics: true}

materials:
  floor: {color: {type: grid, frequency: 2, width: 0.06, colors: [0.42, 0.12]}}
  gold: &gold {color: [1, 0.77, 0.34], metallic: 1, roughness: 0}
  plastic: &plastic {color: [0.7, 0.05, 0.03], roughness: 0}
  glass: &glass {type: glass, ior: 1.5, absorption: [0.5, 0.12, 0.1]}

objects:
  - {shape: plane, normal: [0, 1, 0], material: floor}
  - &ball {shape: sphere, center: [0, 0.7, 0], radius: 0.7, translate: [-3, 0, -2], material: gold}
  - {<<: *ball, translate: [-1, 0, -2], material: {<<: *gold, roughness: 0.2}}
  - {<<: *ball, translate: [1, 0, -2], material: {<<: *gold, roughness: 0.4}}
  - {<<: *ball, translate: [3, 0, -2], material: {<<: *gold, roughness: 0.7}}
  - {<<: *ball, translate: [-3, 0, 0], material: plastic}
  - {<<: *ball, translate: [-1, 0, 0], material: {<<: *plastic, roughness: 0.2}}
  - {<<: *ball, translate: [1, 0, 0], material: {<<: *plastic, roughness: 0.4}}
  - {<<: *ball, translate: [3, 0, 0], material: {<<: *plastic, roughness: 0.7}}
  - {<<: *ball, translate: [-3, 0, 2], material: glass}
  - {<<: *ball, translate: [-1, 0, 2], material: {<<: *glass, roughness: 0.2}}
  - {<<: *ball, translate: [1, 0, 2], material: {<<: *glass, roughness: 0.4}}
  - {<<: *ball, translate: [3, 0, 2], material: {<<: *glass, roughness: 0.7}}
