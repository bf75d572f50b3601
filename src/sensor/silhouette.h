/* The silhouette of a scene's bounds as a sensor sees it. A camera that looks at one thing has much of its picture
 * outside that, and those parts need no rays. */
#pragma once

#include "scene/scene.h"

enum { BOX_EDGES = 12 };

/* Planes through the sensor that have the whole scene behind them, as normals in the sensor's axes. */
typedef struct Silhouette {
    Vec3 normals[BOX_EDGES];
    int count; /* 0 if the sensor is within the bounds, or the scene has none */
} Silhouette;

Silhouette rl_find_silhouette(const RaylaneScene *scene, const RaylaneTransform *world_from_sensor);

/* Whether everything between four directions, in the sensor's axes, surely misses. */
bool rl_is_outside_silhouette(const Silhouette *silhouette, const Vec3 corners[4]);
