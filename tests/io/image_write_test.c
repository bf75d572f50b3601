/* Saving films, as pictures and as partial renders. */
#include "fixture.h"

#include <raylane/image.h>
#include <raylane/partial.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { EVERY_LAYER = 2 * RAYLANE_LAYER_ID - 1 };

/* Saves a film of one pixel, of which the subject covers a share, and checks the PNG's. */
static void assert_developed(const float radiance[3], RaylaneBackground background, float covered,
                             RaylaneSaveOptions options, const uint8_t expected[4])
{
    RaylaneFilm film = {1, 1, background};
    assert_int_equal(raylane_film_create(&film, NULL), RAYLANE_OK);
    memcpy(film.color, radiance, sizeof(float[3]));
    if (film.matte)
        film.matte[RAYLANE_MATTE_SUBJECT] = covered;
    RaylaneBitmap bitmap;
    assert_int_equal(raylane_film_save("out.png", &film, &options, NULL), RAYLANE_OK);
    assert_int_equal(raylane_bitmap_load("out.png", &bitmap, NULL), RAYLANE_OK);
    assert_memory_equal(bitmap.pixels, expected, 4);
    free(bitmap.pixels);
    raylane_film_free(&film);
}

static const RaylaneSaveOptions neutral = {0}, clipped = {.tone_map = RAYLANE_TONE_MAP_NONE};

/* In sRGB, 0.5 is 188 and 0.75 is 225. */
static void alpha_is_straight_and_white_comes_after_the_tone_map(void **state)
{
    (void)state;
    const float half_covered[3] = {0.27f, 0.27f, 0.27f}, nothing[3] = {0};
    assert_developed(half_covered, RAYLANE_BACKGROUND_TRANSPARENT, 0.5f, neutral, (uint8_t[]){188, 188, 188, 128});
    assert_developed(half_covered, RAYLANE_BACKGROUND_WHITE, 0.5f, neutral, (uint8_t[]){225, 225, 225, 255});
    assert_developed(nothing, RAYLANE_BACKGROUND_TRANSPARENT, 0, neutral, (uint8_t[]){0, 0, 0, 0});
    assert_developed(nothing, RAYLANE_BACKGROUND_WHITE, 0, (RaylaneSaveOptions){.exposure = -3},
                     (uint8_t[]){255, 255, 255, 255});
}

static void infinity_is_white_and_nan_is_black(void **state)
{
    (void)state;
    assert_developed((float[]){INFINITY, 0, 0}, RAYLANE_BACKGROUND_SKY, 1, neutral, (uint8_t[]){255, 255, 255, 255});
    assert_developed((float[]){NAN, -1, 0.5f}, RAYLANE_BACKGROUND_SKY, 1, neutral, (uint8_t[]){0, 0, 188, 255});
    assert_developed((float[]){INFINITY, NAN, -1}, RAYLANE_BACKGROUND_SKY, 1, clipped, (uint8_t[]){255, 0, 0, 255});
}

static void an_image_is_clipped_and_not_tone_mapped(void **state)
{
    (void)state;
    const char *paths[] = {"out.png", "out.JPEG"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        RaylaneBitmap bitmap;
        assert_int_equal(raylane_image_save(paths[i], &(RaylaneImage){1, 1, (float[]){9, 0.5f, 1}}, NULL), RAYLANE_OK);
        assert_int_equal(raylane_bitmap_load(paths[i], &bitmap, NULL), RAYLANE_OK);
        for (int channel = 0; channel < 3; channel++)
            assert_in_range(abs(((uint8_t *)bitmap.pixels)[channel] - (channel == 1 ? 188 : 255)), 0, 2 * i);
        free(bitmap.pixels);
    }
}

static void what_a_format_cannot_hold_is_refused(void **state)
{
    (void)state;
    RaylaneFilm film = {1, 1, RAYLANE_BACKGROUND_SKY, RAYLANE_LAYER_ID};
    assert_int_equal(raylane_film_create(&film, NULL), RAYLANE_OK);
    film.id[1] = (1 << 24) + 1;
    RaylaneSaveOptions options = {.layers = RAYLANE_LAYER_ID};
    RaylaneError error;
    assert_int_equal(raylane_film_save("out.exr", &film, &options, &error), RAYLANE_OK);
    assert_int_equal(raylane_film_save("out.png", &film, &options, &error), RAYLANE_BAD_INPUT);
    assert_mentions(error.message, "16777217");
    options.layers = RAYLANE_LAYER_DEPTH;
    assert_int_equal(raylane_film_save("out.exr", &film, &options, &error), RAYLANE_BAD_INPUT);
    assert_mentions(error.message, "not rendered");
    raylane_film_free(&film);
}

/* Random bits do not compress, so this also stores blocks as they are. */
static void partial_render_keeps_every_bit_of_its_film(void **state)
{
    (void)state;
    RaylanePartial saved = {{5, 37, RAYLANE_BACKGROUND_WHITE, EVERY_LAYER}, RAYLANE_LAYER_ID, .frame = 3}, loaded;
    const RaylaneFilm *a = &saved.film, *b = &loaded.film;
    assert_int_equal(raylane_film_create(&saved.film, NULL), RAYLANE_OK);
    const size_t pixels = (size_t)a->width * a->height, channels[] = {3, 4, 3, 3, 1, 1, 2};
    uint8_t *arrays[] = {(void *)a->color, (void *)a->matte, (void *)a->normal, (void *)a->albedo,
                         (void *)a->depth, (void *)a->range, (void *)a->id};
    for (size_t i = 0; i < COUNT(arrays); i++)
        for (size_t byte = 0; byte < 4 * channels[i] * pixels; byte++)
            arrays[i][byte] = (uint8_t)(random_bits() >> 32);
    for (size_t i = 0; i < pixels; i++)
        a->samples[i] = (uint32_t)(random_bits() % RAYLANE_MAX_SAMPLES);
    const RaylaneRenderOptions options = {RAYLANE_MAX_SAMPLES, .part = 1, .parts = 2};
    raylane_partial_identify(&saved, (RaylaneDigest){0}, &(RaylaneStageOptions){0}, &options);

    assert_int_equal(raylane_partial_save("part.exr", &saved, 2, NULL), RAYLANE_OK);
    assert_int_equal(raylane_partial_load("part.exr", &loaded, NULL), RAYLANE_OK);
    assert_int_equal(raylane_check_resumable(&loaded, &saved, NULL), RAYLANE_OK);
    assert_int_equal(loaded.layers, RAYLANE_LAYER_ID);
    const void *copies[] = {b->color, b->matte, b->normal, b->albedo, b->depth, b->range, b->id};
    for (size_t i = 0; i < COUNT(arrays); i++)
        assert_memory_equal(copies[i], arrays[i], 4 * channels[i] * pixels);
    assert_memory_equal(b->samples, a->samples, 4 * pixels);
    raylane_film_free(&saved.film);
    raylane_film_free(&loaded.film);
}

/* Stored files hold this text, so it must never change. */
static void fingerprint_spells_each_option_as_it_always_has(void **state)
{
    (void)state;
    const RaylaneStageOptions stage = {.aspect = 1.25,
                                       .up = {-0.0, 0, 1},
                                       .view = RAYLANE_VIEW_ISO,
                                       .camera = 2,
                                       .eye = (double[]){0.1, 1e30, -DBL_MIN},
                                       .target = (double[]){0, 0, 0},
                                       .fov = 30,
                                       .orthographic = true,
                                       .turntable = true,
                                       .turn = 22.5,
                                       .sky_image = "anywhere.hdr",
                                       .sky_color = (double[]){1, 2, 3},
                                       .no_ground = true};
    const RaylaneRenderOptions render = {
        .seed = 7, .threads = 5, .mode = RAYLANE_MODE_AO, .ao_distance = 2, .clamp = 9};
    RaylanePartial partial = {{4, 3, RAYLANE_BACKGROUND_TRANSPARENT}};
    raylane_partial_identify(&partial, (RaylaneDigest){100, 0xabc}, &stage, &render);
    assert_string_equal(partial.fingerprint,
                        "files=100:00000abc size=4x3 spp=32 bounces=6 seed=7 background=transparent mode=ao "
                        "ao-distance=2 clamp=9 aspect=1.25 up=0,0,1 view=iso camera=2 "
                        "eye=0.1,1e30,-2.2250738585072014e-308 target=0,0,0 fov=30 orthographic=1 turntable=1 "
                        "turn=22.5 sky-image=1 sky=1,2,3 no-ground=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_is_straight_and_white_comes_after_the_tone_map),
        cmocka_unit_test(infinity_is_white_and_nan_is_black),
        cmocka_unit_test(an_image_is_clipped_and_not_tone_mapped),
        cmocka_unit_test(what_a_format_cannot_hold_is_refused),
        cmocka_unit_test(partial_render_keeps_every_bit_of_its_film),
        cmocka_unit_test(fingerprint_spells_each_option_as_it_always_has),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
