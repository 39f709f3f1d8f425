/* The CPU quota, read from copies of /proc and /sys as container runtimes lay them out. */
#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/threads.h"
#include "support/compare.h"

#define V2_MOUNT "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_FOLDER "sys/fs/cgroup/cpu,cpuacct"

static char root[32];

static int make_root(void **state) {
    (void)state;
    snprintf(root, sizeof root, "quota-XXXXXX");
    return !mkdtemp(root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_root(void **state) {
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void a_quota_is_rounded_up_to_whole_cores(void **state) {
    (void)state;
    const struct {
        const char *text;
        int cores;
    } cases[] = {{"200000 100000\n", 2}, {"250000 100000\n", 3},    {"1000 100000\n", 1},
                 {"200000 50000\n", 4},  {"max 100000\n", INT_MAX}, {"5 0\n", INT_MAX},
                 {"", INT_MAX}};
    assert_int_equal(cgroup_cpu_quota(root), INT_MAX);
    put("proc/self/cgroup", "0::/\n");
    put("proc/self/mountinfo", "24 1 8:1 / / rw - ext4 /dev/sda1 rw\n" V2_MOUNT);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put("sys/fs/cgroup/cpu.max", cases[i].text);
        assert_int_equal(cgroup_cpu_quota(root), cases[i].cores);
    }
}

static void threads_follow_the_quota_or_else_the_affinity(void **state) {
    (void)state;
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    put("proc/self/cgroup", "0::/\n");
    put("proc/self/mountinfo", V2_MOUNT);
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_int_equal(usable_cores(root), 1);
    put("sys/fs/cgroup/cpu.max", "900000000 100000\n");
    assert_int_equal(usable_cores(root), CPU_COUNT(&allowed));
}

static void the_tightest_ancestor_counts(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/pods/pod:1/job\n");
    put("proc/self/mountinfo", V2_MOUNT);
    put("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    put("sys/fs/cgroup/pods/cpu.max", "600000 100000\n");
    put("sys/fs/cgroup/pods/pod:1/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/pods/pod:1/job/cpu.max", "800000 100000\n");
    assert_int_equal(cgroup_cpu_quota(root), 6);
    put("sys/fs/cgroup/pods/pod:1/job/cpu.max", "300000 100000\n");
    assert_int_equal(cgroup_cpu_quota(root), 3);
}

static void version_1_mounts_only_the_containers_group(void **state) {
    (void)state;
    put("proc/self/cgroup", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/abc/job\n0::/\n");
    put("proc/self/mountinfo",
        "40 36 0:35 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "41 36 0:36 /docker/abc /" V1_FOLDER " ro master:9 - cgroup cgroup rw,cpu,cpuacct\n");
    put(V1_FOLDER "/cpu.cfs_period_us", "100000\n");
    put(V1_FOLDER "/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cgroup_cpu_quota(root), INT_MAX);
    put(V1_FOLDER "/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(cgroup_cpu_quota(root), 4);
    put(V1_FOLDER "/job/cpu.cfs_period_us", "10000\n");
    put(V1_FOLDER "/job/cpu.cfs_quota_us", "15000\n");
    assert_int_equal(cgroup_cpu_quota(root), 2);

    put("proc/self/cgroup", "4:cpu,cpuacct:/docker/abcdef\n");
    assert_int_equal(cgroup_cpu_quota(root), INT_MAX);
}

#define IN_A_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_ROOT(a_quota_is_rounded_up_to_whole_cores),
        IN_A_ROOT(threads_follow_the_quota_or_else_the_affinity),
        IN_A_ROOT(the_tightest_ancestor_counts),
        IN_A_ROOT(version_1_mounts_only_the_containers_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
