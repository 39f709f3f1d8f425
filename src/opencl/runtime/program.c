/* The gpu's programs and kernels, and the cache of compiled programs. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/cache.h"
#include "opencl/runtime/gpu_object.h"

extern const char cl_source_common[];

enum {
    MAX_SOURCES = 16,
    MAX_CACHE_BYTES = 128 << 20
};

typedef struct recipe {
    const char *texts[MAX_SOURCES];
    cl_uint count;
    char options[512];
} recipe;

static gpu_object *find_object(const gpu *self, uint64_t key) {
    gpu_object *object = self->objects;
    while (object && object->key != key)
        object = object->older;
    return object;
}

void gpu_begin_test(gpu *self) {
    self->sealed = false;
    for (gpu_object *object = self->objects; object; object = object->older)
        object->tested = false;
}

void gpu_seal(gpu *self) {
    self->sealed = true;
}

/* The record of a program or kernel. A new one has no key yet. NULL after a failure. */
static gpu_object *code_object(gpu *self, uint64_t key, const char *name) {
    gpu_object *object = find_object(self, key);
    if (self->sealed && !self->status && !(object && object->tested))
        self->status = FAIL(&self->error, STEREO_ERROR_DEVICE,
                            "the self-test did not cover '%s', which is a fault in stereo; "
                            "use another kernel variant or the CPU",
                            name);
    if (self->status || (!object && !(object = gpu_new_object(self, LIVES_AS_CODE))))
        return NULL;
    object->tested = true;
    return object;
}

static uint64_t key_of(const gpu *self, const recipe *wanted) {
    uint64_t key = cache_key(device_key(0, &self->device), wanted->options);
    for (cl_uint i = 0; i < wanted->count; i++)
        key = cache_key(key, wanted->texts[i]);
    return key;
}

static cache_entry entry_for(const gpu *self, uint64_t key) {
    return (cache_entry){self->cache_dir, "program", key};
}

/* NULL if the cache lacks the program or the driver refuses it. */
static cl_program load_program(const gpu *self, uint64_t key, const char *options) {
    size_t bytes = 0;
    unsigned char *binary = cache_read(entry_for(self, key), &bytes);
    if (!binary)
        return NULL;
    cl_program program = clCreateProgramWithBinary(self->context, 1, &self->device.id, &bytes,
                                                   (const unsigned char **)&binary, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &self->device.id, options, NULL, NULL)) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* Fails for a caller's context of several devices, which has as many binaries. */
static bool save_program(const gpu *self, const gpu_object *object) {
    size_t bytes = 0;
    if (clGetProgramInfo(object->program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) ||
        !bytes)
        return false;
    const cache_entry entry = entry_for(self, object->key);
    unsigned char *binary = malloc(bytes);
    const bool saved =
        binary &&
        !clGetProgramInfo(object->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) &&
        cache_write(entry, binary, bytes);
    free(binary);
    if (saved)
        cache_prune(entry.folder, entry.kind, MAX_CACHE_BYTES);
    return saved;
}

void gpu_save_programs(gpu *self) {
    for (gpu_object *object = self->objects; object && self->cache_dir; object = object->older)
        if (object->program && object->key && !object->cached)
            object->cached = save_program(self, object);
}

bool gpu_drop_cached_programs(gpu *self) {
    const gpu_object *object = self->objects;
    while (object && !object->cached)
        object = object->older;
    if (!object || self->distrusts_cache)
        return false;
    gpu_release(self, LIVES_AS_CODE);
    return self->distrusts_cache = true;
}

static void append_build_log(gpu *self, cl_program program) {
    size_t bytes = 0;
    if (clGetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes))
        return;
    char *log = calloc(bytes + 1, 1);
    if (log &&
        !clGetProgramBuildInfo(program, self->device.id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL)) {
        const size_t used = strlen(self->error.message);
        snprintf(self->error.message + used, sizeof self->error.message - used, "; build log:\n%s",
                 log);
    }
    free(log);
}

static cl_program compile_program(gpu *self, recipe *wanted) {
    cl_int code = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(self->context, wanted->count, wanted->texts, NULL, &code);
    if (gpu_check(self, "clCreateProgramWithSource", code) &&
        !gpu_check(self, "clBuildProgram",
                   clBuildProgram(program, 1, &self->device.id, wanted->options, NULL, NULL)))
        append_build_log(self, program);
    return program;
}

/* For common.cl. Mesa leaves the structs of always_inline functions in memory. For a GPU it inlines
 * all others anyway; for a CPU it does not, and crashes on a barrier in a function that it calls.
 */
static int write_common_options(const gpu *self, char *options, size_t room) {
    const device *target = &self->device;
    return snprintf(options, room, "-w -DNVIDIA=%d -DAMPLE_REGISTERS=%d %s",
                    self->inline_ptx ? target->nvidia_capability : 0, target->has_ample_registers,
                    target->is_mesa && target->info.is_gpu ? "-DINLINE=static " : "");
}

cl_program gpu_program(gpu *self, const char *const *sources, const char *defines, ...) {
    recipe wanted = {.texts = {cl_source_common}, .count = 1};
    while (*sources && wanted.count < MAX_SOURCES)
        wanted.texts[wanted.count++] = *sources++;
    const int used = write_common_options(self, wanted.options, sizeof wanted.options);
    va_list arguments;
    va_start(arguments, defines);
    vsnprintf(wanted.options + used, sizeof wanted.options - used, defines, arguments);
    va_end(arguments);
    if (self->program_observer)
        self->program_observer(self->observer_user, wanted.texts, (int)wanted.count,
                               wanted.options);
    if (self->status)
        return NULL;

    const uint64_t key = key_of(self, &wanted);
    gpu_object *object = code_object(self, key, wanted.options);
    if (!object || object->key)
        return object ? object->program : NULL;
    object->program = self->distrusts_cache ? NULL : load_program(self, key, wanted.options);
    object->cached = object->program != NULL;
    if (!object->cached)
        object->program = compile_program(self, &wanted);
    object->key = self->status ? 0 : key;
    return object->program;
}

static gpu_object *kernel_object(gpu *self, cl_program program, const char *name) {
    const uint64_t key = cache_key((uintptr_t)program, name);
    gpu_object *object = code_object(self, key, name);
    if (!object || object->key)
        return object;
    cl_int code = CL_SUCCESS;
    object->kernel = clCreateKernel(program, name, &code);
    object->key = gpu_check(self, "clCreateKernel", code) ? key : 0;
    return object;
}

static bool query_kernel(gpu *self, const kernel *made, cl_kernel_work_group_info what,
                         size_t *values, size_t count) {
    return made->object && !self->status &&
           gpu_check(self, "clGetKernelWorkGroupInfo",
                     clGetKernelWorkGroupInfo(made->object->kernel, self->device.id, what,
                                              count * sizeof *values, values, NULL));
}

kernel gpu_kernel(gpu *self, cl_program program, const char *name, int group) {
    kernel made = {.object = kernel_object(self, program, name),
                   .name = name,
                   .group = min_int(group, self->device.info.max_work_group),
                   .weight = 1};
    size_t limit = 0, required[3] = {0};
    if (!query_kernel(self, &made, CL_KERNEL_WORK_GROUP_SIZE, &limit, 1) ||
        !query_kernel(self, &made, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required, 3))
        return made;
    made.group = (int)min_u64(made.group, max_u64(limit, 1));
    if (required[0] > (size_t)made.group) {
        self->status =
            FAIL(&self->error, STEREO_ERROR_DEVICE, "%s needs work-groups of %zu, and may have %d",
                 name, required[0], made.group);
        self->shortage = SHORT_OF_RESOURCES;
        self->group_limit = made.group;
    }
    self->largest_group = max_int(self->largest_group, made.group);
    return made;
}
