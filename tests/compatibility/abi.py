"""Dumping a library's ABI, and comparing two dumps with abidiff."""

import re
import subprocess
import tempfile
import xml.etree.ElementTree as ET

from tools import build, run

DUMP_OPTIONS = [
    *("--exported-interfaces-only", "--drop-private-types", "--drop-undefined-syms"),
    *("--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed"),
    "--short-locs",
]


def build_libraries(source, folder):
    """The shared libraries of a source tree, with the debugging information that abidw reads."""
    run("cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Debug", "-DBUILD_TESTING=OFF")
    build(folder)
    return sorted(folder.glob("libstereo*.so"))


def as_text(tree):
    """abidiff recognises a dump by its first characters, single quotes included."""
    return ET.tostring(tree.getroot(), "unicode").replace('"', "'")


def dump(library, headers, path):
    run("abidw", *DUMP_OPTIONS, "--headers-dir", headers, "--out-file", path, library)
    # abidw takes a private header for a public one if it has the same name, as processor.h does.
    text = "".join(header.read_text() for header in headers.glob("*.h"))
    opaque = re.findall(r"typedef struct (\w+) \1;", text)
    tree = ET.parse(path)
    for struct in tree.iter("class-decl"):
        if struct.get("name") in opaque and f"struct {struct.get('name')} {{" not in text:
            struct[:] = []
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")
    path.write_text(as_text(tree))
    return path


def soname(path):
    return ET.parse(path).getroot().get("soname")


def functions(path):
    return [symbol.get("name") for symbol in ET.parse(path).iterfind("elf-function-symbols/*")]


def sized_structs(tree):
    """Those that may grow: their first field is `size`."""
    for struct in tree.iter("class-decl"):
        first = struct.find("data-member/var-decl")
        if first is not None and first.get("name") == "size":
            yield struct


def cut_to_old_sizes(new, old):
    """Drops the fields that lie beyond an old program's structs.

    abidiff can suppress such growth itself, but then misses other changes to the same struct.
    A field in an old struct's padding stays, and is reported: old programs leave garbage there.
    """
    sizes = {struct.get("name"): int(struct.get("size-in-bits")) for struct in sized_structs(old)}
    for struct in sized_structs(new):
        size = sizes.get(struct.get("name"))
        if size is None or int(struct.get("size-in-bits")) <= size:
            continue
        struct.set("size-in-bits", str(size))
        for field in struct.findall("data-member"):
            if int(field.get("layout-offset-in-bits")) >= size:
                struct.remove(field)


def breaks(old_path, new_path):
    """abidiff's report of all changes but additions; empty if there are none."""
    new = ET.parse(new_path)
    cut_to_old_sizes(new, ET.parse(old_path))
    with tempfile.NamedTemporaryFile("w", suffix=".abi") as cut:
        cut.write(as_text(new))
        cut.flush()
        command = ["abidiff", "--no-added-syms", "--no-default-suppression", old_path, cut.name]
        done = subprocess.run(command, capture_output=True, text=True)
    return f"status {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""
