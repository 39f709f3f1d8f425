/* The factory calibrations of depth cameras. */
#include <math.h>
#include <stdio.h>

#include "core/integer.h"
#include "io/calibration/dialects/parts.h"

/* ---- Stereolabs ZED ---- */

typedef struct zed_mode {
    const char *name;
    int width, height;
} zed_mode;

static const zed_mode ZED_MODES[] = {{"VGA", 672, 376},   {"HD", 1280, 720},
                                     {"FHD", 1920, 1080}, {"2K", 2208, 1242},
                                     {"SVGA", 960, 600},  {"FHD1200", 1920, 1200}};

static field_reader zed_camera(field_reader reader, int camera, const zed_mode *mode,
                               char form[MAX_FIELD_NAME]) {
    snprintf(form, MAX_FIELD_NAME, "%s_CAM_%s.*", camera ? "RIGHT" : "LEFT", mode->name);
    return with_forms(reader, form);
}

/* The mode of the images' size, or else the one whose principal point is nearest their middle. */
static const zed_mode *choose_zed_mode(field_reader reader,
                                       const stereo_calibration_request *request) {
    const zed_mode *best = ZED_MODES;
    double least = INFINITY;
    for (const zed_mode *mode = ZED_MODES; mode < ZED_MODES + COUNT_OF(ZED_MODES); mode++) {
        if (request->width % mode->width == 0 && request->height == mode->height)
            return mode; /* both views side by side then get the advice that they need */
        char form[MAX_FIELD_NAME];
        const field_reader left = zed_camera(reader, 0, mode, form);
        const double distance = hypot(2 * read_number_or(left, "cx", INFINITY) - request->width,
                                      2 * read_number_or(left, "cy", INFINITY) - request->height);
        if (distance < least) {
            least = distance;
            best = mode;
        }
    }
    return best;
}

void read_zed(field_reader reader, const stereo_calibration_request *request,
              calibration_file *result) {
    stereo_calibration *values = &result->values;
    const zed_mode *mode = choose_zed_mode(reader, request);
    char form[MAX_FIELD_NAME];
    for (int camera = 0; camera < 2; camera++) {
        const field_reader own = zed_camera(reader, camera, mode, form);
        read_intrinsics(own, "fx fy cx cy", values->matrix[camera]);
        read_each(own, "k1 k2 p1 p2 k3", 2, values->distortion[camera]);
    }
    take_size_if_centred(mode->width, mode->height, result);
    snprintf(form, sizeof form, "STEREO.*_%s STEREO.*", mode->name);
    const field_reader pair = with_forms(reader, form);
    const double turn[] = {read_number(pair, "RX"), read_number(pair, "CV RY"),
                           read_number(pair, "RZ")};
    rotation_from_vector(turn, values->rotation);
    read_each(pair, "Baseline TY TZ", 1, values->translation);
    for (int i = 0; i < 3; i++)
        values->translation[i] *= -1;
}

/* ---- Luxonis OAK ---- */

enum {
    OAK_LEFT_SOCKET = 1,
    OAK_RIGHT_SOCKET = 2,
    OAK_FISHEYE = 1 /* a cameraType; 0 is a pinhole */
};

/* cameraData lists pairs of a socket and a camera. NO_ELEMENT if the socket has none. */
static int oak_element(const field *sockets, double socket) {
    for (int i = 0; i < min_int(sockets->count, MAX_FIELD_NUMBERS); i++)
        if (sockets->numbers[i] == socket)
            return i;
    return NO_ELEMENT;
}

/* Each camera's extrinsics lead to one other. Returns whether they lead from `from` to `to`. */
static bool follow_oak_links(field_reader reader, const field *sockets, int from, int to,
                             pose *between) {
    *between = IDENTITY_POSE;
    for (int steps = 0; from != to && steps < MAX_FIELD_NUMBERS; steps++) {
        const field_reader link = with_forms(in_element(reader, from), "cameraData.extrinsics.*");
        from = oak_element(sockets, read_number(link, "toCameraSocket"));
        if (from == NO_ELEMENT)
            return false;
        pose step = IDENTITY_POSE;
        read_numbers(link, "rotationMatrix", 9, step.rotation);
        read_each(link, "translation.x translation.y translation.z", 3, step.translation);
        *between = pose_after(step, *between);
    }
    return from == to;
}

static void read_oak_camera(field_reader reader, int camera, calibration_file *result) {
    stereo_calibration *values = &result->values;
    const double type = read_number_or(reader, "cameraType", 0);
    if (type != 0 && type != OAK_FISHEYE)
        reject_field(reader, find_field(reader, "cameraType"),
                     "is %g; calibrate as a perspective or fisheye camera", type);
    values->lens[camera] = type == OAK_FISHEYE ? STEREO_LENS_FISHEYE : STEREO_LENS_PINHOLE;
    read_camera_matrix(reader, "intrinsicMatrix", values->matrix[camera]);
    read_distortion(reader, "distortionCoeff", camera, values);
    read_size(reader, result);
}

void read_oak(field_reader reader, const stereo_calibration_request *request,
              calibration_file *result) {
    const field *sockets = require_numbers(reader, "cameraData");
    if (!sockets)
        return;
    int elements[2];
    for (int camera = 0; camera < 2; camera++) {
        double socket = read_number_or(with_forms(reader, "stereoRectificationData.*"),
                                       camera ? "rightCameraSocket" : "leftCameraSocket", -1);
        if (request->pick_cameras)
            socket = request->first_camera + camera;
        else if (socket < 0)
            socket = camera ? OAK_RIGHT_SOCKET : OAK_LEFT_SOCKET;
        elements[camera] = oak_element(sockets, socket);
        if (elements[camera] == NO_ELEMENT)
            reject_field(reader, sockets, "has no camera in socket %g; calibrate the stereo pair",
                         socket);
        read_oak_camera(with_forms(in_element(reader, elements[camera]), "cameraData.*"), camera,
                        result);
    }
    pose between;
    if (follow_oak_links(reader, sockets, elements[0], elements[1], &between))
        take_pose(between, &result->values);
    else if (follow_oak_links(reader, sockets, elements[1], elements[0], &between))
        take_pose(pose_inverse(between), &result->values);
    else
        reject_field(
            reader, sockets,
            "has no extrinsics between the left and right cameras; calibrate the stereo pair");
}

/* ---- Intel RealSense D400 ---- */

enum {
    REALSENSE_MODES = 32
};

static field_reader realsense_mode(field_reader reader, int mode, char form[MAX_FIELD_NAME]) {
    snprintf(form, MAX_FIELD_NAME, "rectified.%d.*", mode);
    return with_forms(reader, form);
}

void read_realsense(field_reader reader, const stereo_calibration_request *request,
                    calibration_file *result) {
    char form[MAX_FIELD_NAME];
    int best = 0, best_fit = -1;
    for (int mode = 0; mode < REALSENSE_MODES; mode++) {
        double stated[3]; /* a mode that the camera lacks has a size, but no focal length */
        read_each(realsense_mode(reader, mode, form), "width height fx", 0, stated);
        const int fit = size_fit(request, stated[0], stated[1]);
        if (stated[2] > 0 && fit > best_fit) {
            best_fit = fit;
            best = mode;
        }
    }
    const field_reader camera = realsense_mode(reader, best, form);
    double matrix[9];
    read_intrinsics(camera, "fx fy ppx ppy", matrix);
    read_size(camera, result);
    take_rectified_pair(matrix, fabs(read_number(reader, "baseline")), &result->values);
}
