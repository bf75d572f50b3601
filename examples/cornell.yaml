# A box after Cornell's, lit by one glowing panel:  raylane render examples/cornell.yaml --size 800x800 --spp 256
version: 1

camera: {eye: [0, 1, 3.9], target: [0, 1, 0], fov: 38}
sky: {color: 0}

materials:
  white: {color: [0.73, 0.71, 0.68]}
  red: {color: [0.63, 0.065, 0.05]}
  green: {color: [0.14, 0.45, 0.09]}
  panel: {color: 0, emission: [17, 14, 9]}

objects:
  - {shape: polygon, vertices: [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], material: white}
  - {shape: polygon, vertices: [[-1, 2, -1], [1, 2, -1], [1, 2, 1], [-1, 2, 1]], material: white}
  - {shape: polygon, vertices: [[-1, 0, -1], [1, 0, -1], [1, 2, -1], [-1, 2, -1]], material: white}
  - {shape: polygon, vertices: [[-1, 0, -1], [-1, 2, -1], [-1, 2, 1], [-1, 0, 1]], material: red}
  - {shape: polygon, vertices: [[1, 0, -1], [1, 0, 1], [1, 2, 1], [1, 2, -1]], material: green}
  - {shape: disc, center: [0, 1.99, 0], normal: [0, -1, 0], radius: 0.28, material: panel}
  - {shape: box, min: [-0.3, 0, -0.3], max: [0.3, 1.2, 0.3], rotate: [0, 18, 0], translate: [-0.33, 0, -0.29], material: white}
  - {shape: box, min: [-0.3, 0, -0.3], max: [0.3, 0.6, 0.3], rotate: [0, -17, 0], translate: [0.33, 0, 0.37], material: white}
