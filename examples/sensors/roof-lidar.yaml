# A LiDAR that rides 0.3 above and 0.5 behind the camera whose poses drive.txt has.
lidar: {preset: os1-128, columns: 2048}
noise: {sigma: 0.015, dropout: 0.002, seed: 1}
axes: camera
mount: {translate: [0, -0.3, -0.5]}
pose: {eye: [0, 1.6, 0.5], target: [1, 1.6, 0.5]}
