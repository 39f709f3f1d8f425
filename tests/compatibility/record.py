"""Records a release, so that later ones are tested against it.

usage: PYTHONPATH=tests python3 tests/compatibility/record.py [SOURCE_TREE]

Writes releases/VERSION.tar.xz, with the headers, each library's ABI, client.c, and what the client
printed on that release.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import abi
from tools import ROOT, run

HERE = Path(__file__).resolve().parent
RELEASES = HERE / "releases"


def build_client(release, libraries, program):
    run("cc", release / "client.c", "-I", release / "include", *libraries, "-o", program)
    return program


def record(source, work):
    release, build = work / "release", work / "build"
    libraries = abi.build_libraries(source, build)
    shutil.copytree(source / "src/include", release / "include")
    for library in libraries:
        abi.dump(library, source / "src/include/stereo", release / f"{library.name}.abi")
    shutil.copy(HERE / "client.c", release)
    client = build_client(release, libraries, work / "client")
    (release / "client.txt").write_text(run(client, LD_LIBRARY_PATH=build))
    version = run(build / "stereo", "--version").split()[-1]
    return shutil.make_archive(RELEASES / version, "xztar", release)


def unpack_all(folder):
    """A folder for each recorded release."""
    for archive in sorted(RELEASES.glob("*.tar.xz")):
        shutil.unpack_archive(archive, folder / archive.name)
        yield folder / archive.name


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        print(record(Path(sys.argv[1]) if sys.argv[1:] else ROOT, Path(work)))
