"""Records a release, so that later ones are tested against it.

usage: PYTHONPATH=tests /usr/bin/python3 tests/compatibility/record.py [SOURCE_TREE]

Writes releases/VERSION.tar.xz, with the headers, each library's ABI, the clients and what they
printed, and what the command made of commands.txt.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import abi
import commands
from tools import ROOT, run

HERE = Path(__file__).resolve().parent
RELEASES = HERE / "releases"


def clients_of(release):
    return sorted(release.glob("*client.c"))


def run_client(source, linked, library_folder):
    """What the client prints, once built against its release's headers and the linked files."""
    with tempfile.TemporaryDirectory() as work:
        run("cc", source, "-I", source.parent / "include", *linked, cwd=work)
        return run("./a.out", cwd=work, LD_LIBRARY_PATH=library_folder)


def record(source, work):
    release, build = work / "release", work / "build"
    libraries = abi.build_libraries(source, build)
    shutil.copytree(source / "src/include", release / "include")
    for library in libraries:
        abi.dump(library, source / "src/include/stereo", release / f"{library.name}.abi")
    for path in HERE.glob("*client.*"):
        shutil.copy(path, release)
    for client in clients_of(release):
        client.with_suffix(".txt").write_text(run_client(client, libraries, build))
    commands.record(build / "stereo", (HERE / "commands.txt").read_text().splitlines(), release)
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
