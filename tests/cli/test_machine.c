/* The description of the machine in a benchmark's report, from made-up system files. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "report/machine.h"

#define ARM_CORE(implementer, part)                                                                \
    "processor\t: 0\nmodel name\t: ARMv8 Processor rev 0 (v8l)\nCPU implementer\t: " implementer   \
    "\nCPU architecture: 8\nCPU part\t: " part "\nCPU revision\t: 0\n\n"

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static machine machine_with(const char *cpuinfo) {
    const char *const folders[] = {"root", "root/etc", "root/proc", "root/proc/device-tree"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
        mkdir(folders[i], S_IRWXU);
    write_file("root/proc/cpuinfo", cpuinfo);
    write_file("root/proc/device-tree/model", "Radxa ROCK 5B");
    write_file("root/etc/os-release", "NAME=Armbian\nPRETTY_NAME=\"Armbian 24.5\"\nID=debian\n");
    return describe_machine("root");
}

static void arm_cores_are_named_by_kind(void **state) {
    (void)state;
    const machine board = machine_with(ARM_CORE("0x41", "0xd05") ARM_CORE("0x41", "0xd05")
                                           ARM_CORE("0x41", "0xd0b") "Serial\t: 1\n");
    assert_string_equal(board.cpu, "2 x Cortex-A55 + 1 x Cortex-A76");
    assert_string_equal(board.board, "Radxa ROCK 5B");
    assert_string_equal(board.distribution, "Armbian 24.5");
    assert_string_equal(machine_with(ARM_CORE("0x51", "0xd05")).cpu,
                        "1 x implementer 0x51 part 0xd05");
}

static void x86_has_a_model_name(void **state) {
    (void)state;
    const machine desktop = machine_with("model\t\t: 2\nmodel name\t: Intel(R) N100\n\n"
                                         "model\t\t: 2\nmodel name\t: Intel(R) N100\n");
    assert_string_equal(desktop.cpu, "2 x Intel(R) N100");
}

static void missing_files_leave_blanks(void **state) {
    (void)state;
    const machine bare = describe_machine("nowhere");
    assert_string_equal(bare.cpu, "");
    assert_string_equal(bare.board, "");
    assert_string_equal(bare.kernel.sysname, "Linux");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arm_cores_are_named_by_kind),
        cmocka_unit_test(x86_has_a_model_name),
        cmocka_unit_test(missing_files_leave_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
