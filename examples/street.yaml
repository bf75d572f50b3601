# A street corner in metres, with y up, for the sensors in sensors/.
camera: {eye: [-9, 1.6, 0.5], target: [6, 1.2, -1], fov: 55}
objects:
  - {shape: plane, point: [0, 0, 0], normal: [0, 1, 0]}
  # Houses
  - {shape: box, min: [-16, 0, -15], max: [-3, 7, -7]}
  - {shape: box, min: [-2, 0, -15], max: [8, 10, -7.5]}
  - {shape: box, min: [-16, 0, 7], max: [-5, 9, 15]}
  - {shape: box, min: [1, 0, 7.5], max: [9, 6, 15]}
  - {shape: box, min: [17, 0, -12], max: [25, 8, 3]}
  - {shape: box, min: [-25, 0, -9], max: [-20, 5, 9]}
  # Two cars
  - &body {shape: box, min: [-2.1, 0.25, -0.9], max: [2.1, 0.95, 0.9], translate: [0, 0, -3.5]}
  - &cabin {shape: box, min: [-1.4, 0.95, -0.8], max: [0.8, 1.5, 0.8], translate: [0, 0, -3.5]}
  - {<<: *body, rotate: [0, 35, 0], translate: [9, 0, 2]}
  - {<<: *cabin, rotate: [0, 35, 0], translate: [9, 0, 2]}
  # Three trees
  - &trunk {shape: box, min: [-0.15, 0, -0.15], max: [0.15, 2.5, 0.15], translate: [-1, 0, 4.5]}
  - &crown {shape: sphere, center: [0, 3.4, 0], radius: 1.4, translate: [-1, 0, 4.5]}
  - {<<: *trunk, translate: [5, 0, -5.5]}
  - {<<: *crown, translate: [5, 0, -5.5]}
  - {<<: *trunk, translate: [13, 0, 6]}
  - {<<: *crown, translate: [13, 0, 6]}
  # A ball in the road
  - {shape: sphere, center: [-4, 0.5, 1.5], radius: 0.5}
