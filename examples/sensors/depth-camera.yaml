# A wide depth camera whose noise grows with the square of the depth, as a stereo camera's does.
camera:
  width: 1280
  height: 720
  fx: 700
  fy: 700
  cx: 639.5
  cy: 359.5
  distortion: [-0.12, 0.03, 0.0005, -0.0003, 0]
range: [0.3, 40]
noise: {quadratic: 0.00002, seed: 1}
pose: {eye: [-9, 1.6, 0.5], target: [6, 1.2, -1]}
