/* How many threads the process can keep busy. */
#ifndef STEREO_CORE_THREADS_H
#define STEREO_CORE_THREADS_H

/* The tightest CPU quota of the process's control groups and their ancestors, in cores, rounded
 * up; INT_MAX if there is none. /proc and the mounts are looked for under `root`. */
int cgroup_cpu_quota(const char *root);

/* The cores of the affinity mask, capped by that quota. */
int usable_cores(const char *root);

#endif
