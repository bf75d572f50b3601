/* Pose files. They are tables, and the width of the first row tells which form they have. */
#include "base/float_mode.h"
#include "io/csv.h"
#include "io/csv_dialect.h"
#include "io/npy.h"
#include "sensor/pose.h"

#include <raylane/scan_files.h>

#include <stdlib.h>

enum { UNTIMED_WIDTH = 7, TUM_WIDTH = 8, KITTI_WIDTH = 12, MATRIX_WIDTH = 16 };

/* The last of each column's aliases is its name in EuRoC's ground truth. */
static const RaylaneColumn tum_columns[] = {
    {"timestamp", "time t"},        {"tx", "x px positionx prsrx"}, {"ty", "y py positiony prsry"},
    {"tz", "z pz positionz prsrz"}, {"qx", "orientationx qrsx"},    {"qy", "orientationy qrsy"},
    {"qz", "orientationz qrsz"},    {"qw", "orientationw qrsw"},
};

static const RaylaneColumn matrix_columns[] = {
    {"r11"}, {"r12"}, {"r13"}, {"tx"}, {"r21"}, {"r22"}, {"r23"}, {"ty"},
    {"r31"}, {"r32"}, {"r33"}, {"tz"}, {"m41"}, {"m42"}, {"m43"}, {"m44", .fallback = 1}};

static const RaylaneTableLayout tum_layout = {tum_columns, TUM_WIDTH, TUM_WIDTH};
static const RaylaneTableLayout untimed_layout = {tum_columns + 1, UNTIMED_WIDTH, UNTIMED_WIDTH};
static const RaylaneTableLayout matrix_layout = {matrix_columns, MATRIX_WIDTH, KITTI_WIDTH};

typedef struct PoseReader {
    TableDraft draft;
    LIST(RaylaneTransform) poses;
} PoseReader;

static RaylaneStatus pose_of_matrix(const double *row, RaylaneTransform *pose, RaylaneError *error)
{
    if (row[12] != 0 || row[13] != 0 || row[14] != 0 || row[15] != 1)
        return rl_bad_input(error, "a matrix goes row by row, and must end with 0 0 0 1");
    memcpy(pose->rows, row, sizeof pose->rows);
    return rl_check_rigid(pose, "a pose", error);
}

static RaylaneStatus take_pose(void *user, const double *row, RaylaneError *error)
{
    PoseReader *reader = user;
    const RaylaneTableLayout *layout = reader->draft.layout;
    const double *position = row + layout->count - UNTIMED_WIDTH;
    RaylaneTransform pose;
    RL_TRY(layout == &matrix_layout ? pose_of_matrix(row, &pose, error)
                                    : raylane_pose_from_quaternion(position, position + 3, &pose, error));
    reader->draft.values.count = 0;
    return list_push(&reader->poses, pose) ? RAYLANE_OK : rl_no_memory(error);
}

static RaylaneStatus choose_layout(TableDraft *draft)
{
    Text text;
    RL_TRY(rl_input_text(draft->input, &text, draft->error));
    const char *row;
    const size_t width = rl_first_row_width(&untimed_layout, text, &row);
    draft->layout = width == 0 || width == UNTIMED_WIDTH            ? &untimed_layout
                    : width == TUM_WIDTH                            ? &tum_layout
                    : width == KITTI_WIDTH || width == MATRIX_WIDTH ? &matrix_layout
                                                                    : NULL;
    if (draft->layout)
        return RAYLANE_OK;
    return rl_bad_input_at(
        draft->error, draft->input, row,
        "this row has %zu values, but a pose has 8 (TUM: timestamp tx ty tz qx qy qz qw), 7 (with no "
        "timestamp), 12 (KITTI: a 3 x 4 matrix, row by row) or 16",
        width);
}

static RaylaneStatus read_poses(PoseReader *reader)
{
    TableDraft *draft = &reader->draft;
    if (rl_is_npy(draft->input))
        return rl_bad_input(draft->error, "%s: poses must be text; save them with numpy.savetxt, one to a row",
                            draft->input->name);
    RL_TRY(choose_layout(draft));
    RL_TRY(rl_read_csv(draft));
    return reader->poses.count ? RAYLANE_OK : rl_bad_input(draft->error, "%s: there are no poses", draft->input->name);
}

RaylaneStatus raylane_trajectory_load(const char *path, const RaylaneWarnings *warnings, RaylaneTrajectory *trajectory,
                                      RaylaneError *error)
{
    *trajectory = (RaylaneTrajectory){0};
    Input input;
    RL_TRY(rl_input_open(path, &input, error));
    const FloatMode callers = float_mode_enter();
    PoseReader reader = {{&input, .warnings = warnings, .error = error, .take_row = take_pose, .user = &reader}};
    const RaylaneStatus status = read_poses(&reader);
    float_mode_leave(callers);
    rl_input_close(&input);
    free(reader.draft.values.items);
    *trajectory = (RaylaneTrajectory){reader.poses.items, reader.poses.count};
    if (status != RAYLANE_OK)
        raylane_trajectory_free(trajectory);
    return status;
}

void raylane_trajectory_free(RaylaneTrajectory *trajectory)
{
    free(trajectory->poses);
    *trajectory = (RaylaneTrajectory){0};
}
