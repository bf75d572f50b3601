/* The whole of libraylane, the core. The headers of libraylane-io are included one by one. */
#ifndef RAYLANE_RAYLANE_H
#define RAYLANE_RAYLANE_H

#include "camera.h"
#include "cast.h"
#include "common.h"
#include "field.h"
#include "film.h"
#include "look.h"
#include "measure.h"
#include "render.h"
#include "scan.h"
#include "scene.h"
#include "section.h"

#endif
