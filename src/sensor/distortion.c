#include "sensor/distortion.h"

#include "base/error.h"
#include "sensor/radial.h"
#include "simd/angle.h"

enum { FOLD_STEPS = 4096, FOLD_HALVINGS = 52 };

static bool grows_at(const Distortion *distortion, double r2)
{
    const Radial radial = radial_at(distortion, doubles(r2));
    return radial.divisor[0] > 0 && radial.factor[0] + 2 * r2 * radial.slope[0] > 0;
}

/* The r^2 that lies a share of the way to the edge of what the model could see. */
static double squared_radius(const Distortion *distortion, double share)
{
    const double radius = distortion->is_fisheye ? PI * share : share / (1 - share);
    return radius * radius;
}

/* A polynomial that was fitted within a picture often turns back outside it, and would show directions there twice. */
static double find_fold(const Distortion *distortion)
{
    int step = 1;
    while (step < FOLD_STEPS && grows_at(distortion, squared_radius(distortion, (double)step / FOLD_STEPS)))
        step++;
    if (step == FOLD_STEPS)
        return squared_radius(distortion, 1);
    double low = (step - 1.0) / FOLD_STEPS, high = (double)step / FOLD_STEPS;
    for (int i = 0; i < FOLD_HALVINGS; i++) {
        const double middle = (low + high) / 2;
        *(grows_at(distortion, squared_radius(distortion, middle)) ? &low : &high) = middle;
    }
    return squared_radius(distortion, low);
}

/* OpenCV's matrix for a sensor that is tilted about x and then y, multiplied out. */
static void set_tilt(Distortion *distortion, double about_x, double about_y)
{
    const Circle x = doubles_circle(doubles(about_x / (2 * PI))), y = doubles_circle(doubles(about_y / (2 * PI)));
    const double cx = x.cosine[0], sx = x.sine[0], cy = y.cosine[0], sy = y.sine[0];
    Vec3 *rows = distortion->tilt;
    rows[0] = vec3(cx, 0, 0);
    rows[1] = vec3(-sx * sy, cy, 0);
    rows[2] = vec3(sy, -cy * sx, cy * cx);
    /* The adjugate serves as the inverse, since a homography's scale is free and the determinant is positive. */
    for (int column = 0; column < 3; column++) {
        const Vec3 cofactors = vec3_cross(rows[(column + 1) % 3], rows[(column + 2) % 3]);
        for (int row = 0; row < 3; row++)
            distortion->untilt[row].at[column] = cofactors.at[row];
    }
}

RaylaneStatus rl_prepare_distortion(const RaylaneIntrinsics *intrinsics, Distortion *distortion, RaylaneError *error)
{
    if ((unsigned)intrinsics->model > RAYLANE_LENS_FISHEYE)
        return rl_bad_input(error, "unknown lens model %d", (int)intrinsics->model);
    const double *k = intrinsics->distortion;
    int terms = 0;
    for (int i = 0; i < RAYLANE_DISTORTION_TERMS; i++) {
        if (!isfinite(k[i]))
            return rl_bad_input(error, "a camera's distortion must be finite");
        terms = k[i] != 0 ? i + 1 : terms;
    }
    const bool is_fisheye = intrinsics->model == RAYLANE_LENS_FISHEYE;
    if (is_fisheye && terms > RAYLANE_FISHEYE_TERMS)
        return rl_bad_input(error, "a fisheye's distortion has 4 coefficients, not %d", terms);
    if (greater(fabs(k[12]), fabs(k[13])) >= PI / 2)
        return rl_bad_input(error, "the last two coefficients of distortion are tilts in radians, below a right angle");

    if (is_fisheye)
        *distortion = (Distortion){.is_present = true, .is_fisheye = true, .above = {k[0], k[1], k[2], k[3]}};
    else
        *distortion = (Distortion){.is_present = terms > 0,
                                   .is_tilted = k[12] != 0 || k[13] != 0,
                                   .above = {k[0], k[1], k[4]},
                                   .below = {k[5], k[6], k[7]},
                                   .tangential = {k[2], k[3]},
                                   .prism = {k[8], k[9], k[10], k[11]}};
    set_tilt(distortion, k[12], k[13]);
    distortion->fold = distortion->is_present ? find_fold(distortion) : INFINITY;
    return RAYLANE_OK;
}
