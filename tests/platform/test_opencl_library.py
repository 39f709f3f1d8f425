"""The OpenCL library is loaded at run time: it may be missing, or another may be named."""

import os

from command_test import CommandTest, main, shifted_pair


class OpenclLibrary(CommandTest):
    def naming(self, library):
        return {**os.environ, "STEREO_OPENCL_LIBRARY": library}

    def test_without_it_the_cpu_does_the_work(self):
        self.write("libOpenCL.so.1", b"")  # found before the real one, and cannot be loaded
        env = {**os.environ, "LD_LIBRARY_PATH": str(self.folder)}
        job = ["--verify", *self.write_pair(*shifted_pair(5)), "out.png"]
        words = "libOpenCL.so.1", "ocl-icd-libopencl1", "STEREO_OPENCL_LIBRARY"
        self.assert_refused(["--backend=opencl", *job], 1, *words, env=env)
        self.assert_refused(["devices"], 1, *words, env=env)
        (report,) = self.reports(*job, env=env)
        self.assertEqual(report["backend"], "cpu")

    def test_a_named_library_gets_the_calls(self):
        env = self.naming(os.environ["VENDOR_OPENCL"])
        self.assert_refused(["devices"], 1, "CL_INVALID_OPERATION", env=env)

    def test_a_wrong_name_is_reported_and_not_replaced(self):
        self.assert_refused(["devices"], 1, "./libmali.so", env=self.naming("./libmali.so"))
        self.assert_refused(["devices"], 1, "clGetPlatformIDs", env=self.naming("libm.so.6"))

    def test_an_empty_name_means_the_usual_library(self):
        self.assertEqual(
            self.stereo("devices", env=self.naming("")).stdout, self.stereo("devices").stdout
        )


if __name__ == "__main__":
    main()
