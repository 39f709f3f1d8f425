/* Compiles every kernel over the vector layer, as KERNEL_TABLE. */
#include "cpu/kernels/align.h"
#include "cpu/kernels/census.h"
#include "cpu/kernels/confidence.h"
#include "cpu/kernels/lr_check.h"
#include "cpu/kernels/median.h"
#include "cpu/kernels/network_maps.h"
#include "cpu/kernels/output.h"
#include "cpu/kernels/prefilter.h"
#include "cpu/kernels/rectify.h"
#include "cpu/kernels/sad.h"
#include "cpu/kernels/screen.h"
#include "cpu/kernels/sgm.h"
#include "cpu/kernels/speckle.h"
#include "cpu/kernels/temporal.h"

const cpu_kernels KERNEL_TABLE = {
    .name = KERNEL_TABLE_NAME,
    .vector_bytes = VECTOR_BYTES,
    .rectify_cell = rectify_cell,
    .plane_bits = PLANE_BITS,
    .gradient_row = gradient_row,
    .lowest_patch_cost = lowest_patch_cost,
    .prefilter_row = prefilter_row,
    .mirror_row = mirror_row,
    .sad_tile = sad_tile,
    .census_row = census_row,
    .candidate_row = candidate_row,
    .tile_inwards = tile_inwards,
    .tile_outwards = tile_outwards,
    .lr_check_row = lr_check_row,
    .screen_row = screen_row,
    .drop_masked = drop_masked,
    .label_regions = label_regions,
    .join_seam = join_seam,
    .erase_speckles = erase_speckles,
    .temporal_row = temporal_row,
    .median_row = median_row,
    .confidence_row = confidence_row,
    .float_row = float_row,
    .feature_offset = FEATURE_OFFSET,
    .layer_rows = {[LAYER_CONTRAST] = contrast_row,
                   [LAYER_RELU] = convolution_row,
                   [LAYER_LINEAR] = convolution_row,
                   [LAYER_SIGNS] = signs_row,
                   [LAYER_SEED] = seed_row,
                   [LAYER_INSPECT] = inspect_row,
                   [LAYER_SHRINK] = shrink_row,
                   [LAYER_POOL] = pool_row,
                   [LAYER_ENLARGE] = enlarge_row,
                   [LAYER_PROPOSE] = propose_row,
                   [LAYER_SELECT] = choose_row,
                   [LAYER_FINISH] = deliver_row},
    .split_bytes = split_bytes,
};
