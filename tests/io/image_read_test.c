/* Reading pictures. The files are spelt out from each format's specification, or written by its own library. */
#include "fixture.h"

#include <raylane/image.h>

#include <OpenEXR/ImfCRgbaFile.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#define SAVE_LITERAL(literal) save_bytes("picture", literal, sizeof(literal) - 1)

static RaylaneBitmap load(const char *path, unsigned width, unsigned height, RaylaneEncoding encoding)
{
    RaylaneBitmap bitmap;
    RaylaneError error;
    if (raylane_bitmap_load(path, &bitmap, &error) != RAYLANE_OK)
        fail_msg("%s", error.message);
    assert_true(bitmap.width == width && bitmap.height == height && bitmap.encoding == encoding);
    return bitmap;
}

static void assert_refused(const char *path, const char *reason)
{
    RaylaneBitmap bitmap;
    RaylaneError error;
    assert_int_equal(raylane_bitmap_load(path, &bitmap, &error), RAYLANE_BAD_INPUT);
    assert_null(bitmap.pixels);
    assert_mentions(error.message, path);
    assert_mentions(error.message, reason);
}

/* Cut at any length, the file is refused, unless only what follows the pixels has gone. */
static void assert_cuts_are_noticed(const char *path, const RaylaneBitmap *whole, size_t pixels_size)
{
    char bytes[4096];
    FILE *file = fopen(path, "rb");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_in_range(size, 1, sizeof bytes - 1);
    for (size_t length = 0; length < size; length++) {
        RaylaneBitmap bitmap;
        if (raylane_bitmap_load(save_bytes("cut", bytes, length), &bitmap, NULL) == RAYLANE_OK)
            assert_memory_equal(bitmap.pixels, whole->pixels, pixels_size);
        free(bitmap.pixels);
    }
}

static void assert_pixels(const char *path, unsigned width, unsigned height, RaylaneEncoding encoding,
                          const void *expected)
{
    const RaylaneBitmap bitmap = load(path, width, height, encoding);
    const size_t size = (size_t)width * height * (encoding == RAYLANE_ENCODING_FLOAT ? 16 : 4);
    assert_memory_equal(bitmap.pixels, expected, size);
    assert_cuts_are_noticed(path, &bitmap, size);
    free(bitmap.pixels);
}

static void assert_bytes(const char *path, unsigned width, unsigned height, const char *expected)
{
    assert_pixels(path, width, height, RAYLANE_ENCODING_SRGB, expected);
}

static void assert_floats(const char *path, unsigned width, unsigned height, const float *expected)
{
    assert_pixels(path, width, height, RAYLANE_ENCODING_FLOAT, expected);
}

/* Two pixels, interlaced, with a gamma that would change them. */
static const char *save_png(int color_type, int depth, const char *row)
{
    FILE *file = fopen("picture", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 1, depth, color_type, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1);
    if (color_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{1, 2, 3}, {4, 5, 6}}, 2);
        png_set_tRNS(png, info, (png_byte[]){9}, 1, NULL);
    }
    png_set_rows(png, info, (png_bytep[]){(png_bytep)row});
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return "picture";
}

static void png_of_any_kind_gives_its_stored_values(void **state)
{
    (void)state;
    assert_bytes(save_png(PNG_COLOR_TYPE_RGB, 8, "\x80\x80\xff\1\2\3"), 2, 1, "\x80\x80\xff\xff\1\2\3\xff");
    assert_bytes(save_png(PNG_COLOR_TYPE_GRAY, 2, "\x60"), 2, 1, "\x55\x55\x55\xff\xaa\xaa\xaa\xff");
    assert_bytes(save_png(PNG_COLOR_TYPE_GA, 16, "\x80\x80\x10\x10\0\xff\xff\xff"), 2, 1, "\x80\x80\x80\x10\1\1\1\xff");
    assert_bytes(save_png(PNG_COLOR_TYPE_PALETTE, 1, "\x80"), 2, 1, "\4\5\6\xff\1\2\3\x09");
}

static void jpeg_of_any_colour_space_gives_rgb_despite_stray_bytes(void **state)
{
    (void)state;
    const struct {
        int format, subsampling;
        const char *pixel, *expected;
    } cases[] = {{TJPF_RGB, TJSAMP_420, "\x60\x60\x60", "\x60\x60\x60\xff"},
                 {TJPF_GRAY, TJSAMP_GRAY, "\x40", "\x40\x40\x40\xff"},
                 {TJPF_CMYK, TJSAMP_444, "\xff\xff\xff\x40", "\x40\x40\x40\xff"}};
    tjhandle jpeg = tjInitCompress();
    for (size_t i = 0; i < COUNT(cases); i++) {
        uint8_t *bytes = NULL, padded[2048] = {0};
        unsigned long size = 0;
        assert_int_equal(tjCompress2(jpeg, (const uint8_t *)cases[i].pixel, 1, 0, 1, cases[i].format, &bytes, &size,
                                     cases[i].subsampling, 100, 0),
                         0);
        assert_bytes(save_bytes("picture", bytes, size), 1, 1, cases[i].expected);
        const size_t first_segment_end = 4 + bytes[5];
        memcpy(padded, bytes, first_segment_end);
        memcpy(padded + first_segment_end + 3, bytes + first_segment_end, size - first_segment_end);
        assert_bytes(save_bytes("picture", padded, size + 3), 1, 1, cases[i].expected);
        tjFree(bytes);
    }
    tjDestroy(jpeg);
}

static void lossless_webp_keeps_colour_and_alpha(void **state)
{
    (void)state;
    const char *pixels = "\1\2\3\4\xf0\x80\x10\xff";
    uint8_t *bytes;
    const size_t size = WebPEncodeLosslessRGBA((const uint8_t *)pixels, 1, 2, 4, &bytes);
    assert_bytes(save_bytes("picture", bytes, size), 1, 2, pixels);
    WebPFree(bytes);
}

static void tga_is_read_plain_in_runs_and_through_a_palette(void **state)
{
    (void)state;
    /* From the bottom, with an unused fourth byte. */
    assert_bytes(SAVE_LITERAL("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x20\0"
                              "\3\2\1\0\6\5\4\0"),
                 1, 2, "\4\5\6\xff\1\2\3\xff");
    /* From the top, with a run that crosses into the second row. */
    assert_bytes(SAVE_LITERAL("\0\0\x0b\0\0\0\0\0\0\0\0\0\2\0\2\0\x08\x20"
                              "\x82\7\0\5"),
                 2, 2, "\7\7\7\xff\7\7\7\xff\7\7\7\xff\5\5\5\xff");
#define ONE_ENTRY_FROM_FIVE "\0\1\1\5\0\1\0\x10\0\0\0\0\1\0\1\0\x08\0\0\x7c"
    assert_bytes(SAVE_LITERAL(ONE_ENTRY_FROM_FIVE "\5"), 1, 1, "\xff\0\0\xff");
    assert_refused(SAVE_LITERAL(ONE_ENTRY_FROM_FIVE "\4"), "not in its palette");
}

/* One pixel wide and two high. */
#define BMP(start, height, bits, compression)                                                          \
    "BM\0\0\0\0\0\0\0\0" start "\0\0\0\x28\0\0\0\1\0\0\0" height "\1\0" bits "\0" compression "\0\0\0" \
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static void bmp_is_read_plain_masked_and_through_a_palette(void **state)
{
    (void)state;
    assert_bytes(SAVE_LITERAL(BMP("\x36", "\2\0\0\0", "\x18", "\0") "\3\2\1\0\6\5\4\0"), 1, 2, "\4\5\6\xff\1\2\3\xff");
    assert_bytes(SAVE_LITERAL(BMP("\x3e", "\xfe\xff\xff\xff", "\4", "\0") "\3\2\1\0\6\5\4\0\x10\0\0\0\0\0\0\0"), 1, 2,
                 "\4\5\6\xff\1\2\3\xff");
    assert_bytes(SAVE_LITERAL(BMP("\x42", "\2\0\0\0", "\x10", "\3") "\0\xf8\0\0\xe0\7\0\0\x1f\0\0\0"
                                                                    "\xe0\7\0\0\x1f\xf8\0\0"),
                 1, 2, "\xff\0\xff\xff\0\xff\0\xff");
    assert_refused(SAVE_LITERAL(BMP("\x36", "\2\0\0\0", "\x08", "\1")), "compressed");
}

static void hdr_is_read_flat_or_in_runs_from_any_corner(void **state)
{
    (void)state;
    assert_floats(SAVE_LITERAL("#?RGBE\r\n\r\n+Y 2 -X 2\r\n"
                               "\x80\x40\0\x81\xff\xff\xff\0\x80\0\0\x95\1\1\1\1"),
                  2, 2, (float[]){1 << 20, 0, 0, 1, 1 << 20, 0, 0, 1, 0, 0, 0, 1, 1, 0.5f, 0, 1});
    float expected[8][4];
    for (int x = 0; x < 8; x++)
        memcpy(expected[x], (float[]){2, x < 6 ? 0 : (float)x - 5, 0, 1}, sizeof expected[x]);
#define EIGHT_IN_RUNS "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08"
    assert_floats(SAVE_LITERAL(EIGHT_IN_RUNS "\x88\x80\x86\0\2\x40\x80\x88\0\x88\x82"), 8, 1, *expected);
    assert_refused(SAVE_LITERAL(EIGHT_IN_RUNS "\x89\x80\x88\0\x88\0\x88\x82"), "row 1");
}

static void pfm_is_read_in_either_byte_order_grey_or_colour(void **state)
{
    (void)state;
    assert_floats(SAVE_LITERAL("Pf\r\n1 2\r\n1.0\r\n\x3f\x80\0\0\x40\0\0\0"), 1, 2, (float[]){2, 2, 2, 1, 1, 1, 1, 1});
    /* The first byte of the pixels is a line feed. */
    assert_floats(SAVE_LITERAL("PF\n1 1\n-1\n\n\0\x80\x3f\0\0\0\x40\0\0\0\0"), 1, 1, (float[]){0x1.000014p0f, 2, 0, 1});
}

static void exr_is_read_tiled_or_not_grey_or_colour_and_in_dwa(void **state)
{
    (void)state;
    enum { SIDE = 16, PIXELS = SIDE * SIDE, HALF = 0x3800, ONE = 0x3c00 };
    ImfRgba pixels[PIXELS];
    float expected[PIXELS][4], grey[PIXELS][4];
    for (int i = 0; i < PIXELS; i++) {
        pixels[i] = (ImfRgba){ONE, ONE, ONE, HALF};
        memcpy(expected[i], (float[]){2, 2, 2, 0.5f}, sizeof expected[i]);
        memcpy(grey[i], (float[]){1, 1, 1, 1}, sizeof grey[i]);
    }
    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, 0, 0, SIDE - 1, SIDE - 1);
    ImfTiledOutputFile *tiled = ImfOpenTiledOutputFile("tiled", header, IMF_WRITE_Y, 8, 8, IMF_ONE_LEVEL, 0);
    ImfTiledOutputSetFrameBuffer(tiled, pixels, 1, SIDE);
    ImfTiledOutputWriteTiles(tiled, 0, 1, 0, 1, 0, 0);
    ImfCloseTiledOutputFile(tiled);
    ImfHeaderSetCompression(header, IMF_DWAB_COMPRESSION);
    ImfOutputFile *dwa = ImfOpenOutputFile("dwa", header, IMF_WRITE_RGBA);
    ImfOutputSetFrameBuffer(dwa, pixels, 1, SIDE);
    ImfOutputWritePixels(dwa, SIDE);
    ImfCloseOutputFile(dwa);
    ImfDeleteHeader(header);
    assert_floats("tiled", SIDE, SIDE, *grey);
    assert_floats("dwa", SIDE, SIDE, *expected);
}

static void float_files_keep_values_beyond_the_range_of_a_half(void **state)
{
    (void)state;
    const RaylaneImage image = {1, 2, (float[]){1e6f, 3e38f, 1e-30f, 1, 2, 3}};
    const char *paths[] = {"bright.exr", "bright.pfm"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        assert_int_equal(raylane_image_save(paths[i], &image, NULL), RAYLANE_OK);
        assert_floats(paths[i], 1, 2, (float[]){1e6f, 3e38f, 1e-30f, 1, 1, 2, 3, 1});
    }
}

static void sizes_that_a_header_only_promises_are_refused(void **state)
{
    (void)state;
    assert_refused(SAVE_LITERAL("PF\n16000 16000\n-1\n...."), "ends before");
    assert_refused(SAVE_LITERAL("PF\n99999999999999999999 1\n-1\n...."), "from 1 to 16384");
    assert_refused(SAVE_LITERAL("#?RADIANCE\n\n-Y -4 +X 4\n"), "from 1 to 16384");
    assert_refused(SAVE_LITERAL("v/1\1\2\0\0\0owner\0string\0\xff\xff\xff\x7f...."), "ends before");
    assert_refused(SAVE_LITERAL("GIF89a, which is not read"), "not a PNG, JPEG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_of_any_kind_gives_its_stored_values),
        cmocka_unit_test(jpeg_of_any_colour_space_gives_rgb_despite_stray_bytes),
        cmocka_unit_test(lossless_webp_keeps_colour_and_alpha),
        cmocka_unit_test(tga_is_read_plain_in_runs_and_through_a_palette),
        cmocka_unit_test(bmp_is_read_plain_masked_and_through_a_palette),
        cmocka_unit_test(hdr_is_read_flat_or_in_runs_from_any_corner),
        cmocka_unit_test(pfm_is_read_in_either_byte_order_grey_or_colour),
        cmocka_unit_test(exr_is_read_tiled_or_not_grey_or_colour_and_in_dwa),
        cmocka_unit_test(float_files_keep_values_beyond_the_range_of_a_half),
        cmocka_unit_test(sizes_that_a_header_only_promises_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
