/* The files of cl/, embedded at build time. A program is a list of them; none includes another. */
#ifndef STEREO_OPENCL_RUNTIME_SOURCES_H
#define STEREO_OPENCL_RUNTIME_SOURCES_H

extern const char cl_source_align[];
extern const char cl_source_census[];
extern const char cl_source_common[];
extern const char cl_source_confidence[];
extern const char cl_source_fill[];
extern const char cl_source_lr_check[];
extern const char cl_source_median[];
extern const char cl_source_output[];
extern const char cl_source_prefilter[];
extern const char cl_source_rectify[];
extern const char cl_source_refine[];
extern const char cl_source_ribbons[];
extern const char cl_source_sad_tiled[];
extern const char cl_source_sad_vector[];
extern const char cl_source_select[];
extern const char cl_source_select_vector[];
extern const char cl_source_sgm_layout[];
extern const char cl_source_sgm_lines[];
extern const char cl_source_sgm_teams[];
extern const char cl_source_speckle[];
extern const char cl_source_speckle_tiled[];
extern const char cl_source_speckle_vector[];
extern const char cl_source_team[];

#endif
