#include "io/calibration/calibration_file.h"

#include <stdlib.h>

#include "core/error.h"
#include "io/calibration/dialects.h"

static bool read_fields(const calibration_request *request, field_reader reader,
                        calibration_file *result) {
    stereo_error *error = reader.outcome->error;
    const dialect *kinds[2] = {NULL, NULL};
    for (int i = 0; i < reader.file_count; i++) {
        kinds[i] = dialect_of(in_file(reader, i));
        if (!kinds[i])
            return FAIL(error, false,
                        "%s has none of the keys of a calibration; give a file from OpenCV, ROS, "
                        "Kalibr, EuRoC, Middlebury or KITTI",
                        request->paths[i]);
    }
    const dialect *kind = kinds[0];
    if (!kind || (kinds[1] && kinds[1]->read != kind->read))
        return FAIL(error, false,
                    "%s and %s are in different formats; give the files of one calibration",
                    request->paths[0], request->paths[1]);
    if (kind->file_per_camera && reader.file_count < 2)
        return FAIL(error, false,
                    "%s describes one camera; give the other camera's file with a second --calib",
                    request->paths[0]);
    const double unit =
        request->metres_per_unit > 0 ? request->metres_per_unit : kind->metres_per_unit;
    *result = (calibration_file){.values = {.size = sizeof result->values,
                                            .width = request->width,
                                            .height = request->height},
                                 .format = kind->name,
                                 .first_camera = -1,
                                 .has_unit = unit > 0};
    kind->read(reader, request, result);
    if (result->has_unit)
        stereo_calibration_scale(&result->values, unit);
    return !reader.outcome->failed;
}

bool calibration_read(const calibration_request *request, calibration_file *result,
                      stereo_error *error) {
    field_list files[2] = {0};
    read_outcome outcome = {.error = error};
    const field_reader reader = {files, request->paths[1] ? 2 : 1, "*", &outcome};
    result->size_differs = false;
    bool done = true;
    for (int i = 0; done && i < reader.file_count; i++)
        done = fields_read(request->paths[i], &files[i], error);
    done = done && read_fields(request, reader, result);
    free(files[0].items);
    free(files[1].items);
    return done;
}
