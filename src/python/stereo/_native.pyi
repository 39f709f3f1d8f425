from typing import TypeAlias, TypedDict

# Address, width, height, layout, sample, stride
ImageIn: TypeAlias = tuple[int, int, int, int, int, int]
# Packed pixels, width, height, channels, sample
ImageOut: TypeAlias = tuple[bytearray, int, int, int, int]
Settings: TypeAlias = tuple[tuple[str, str], ...]
CameraOut: TypeAlias = tuple[int, bool, float, float, float, float, float, float, bytes, bytes]
_Two: TypeAlias = tuple[int, int]
_Rectangle: TypeAlias = tuple[int, int, int, int]

class Processor: ...

class Processed(TypedDict):
    shape: _Two
    disparity: bytearray
    confidence: bytearray | None
    right_disparity: bytearray | None
    occlusion: bytearray | None
    depth: bytearray | None
    points: bytearray | None
    rectified: tuple[ImageOut | None, ImageOut | None]
    findings: list[tuple[str, str]]
    camera: CameraOut | None
    range: _Two
    match_scale: int
    input_bits: int
    backend: int
    device: str

def version() -> str: ...
def parameters() -> list[tuple[str, int, float, float, list[tuple[str, int]], int, str]]: ...
def resolve(settings: Settings, /) -> list[tuple[str, float]]: ...
def create_processor(
    settings: Settings,
    outputs: int,
    video: bool,
    tune: bool,
    input_bits: int,
    backend: int,
    device: str | None,
    variant: str | None,
    max_work_group: int,
    threads: int,
    memory_limit: int,
    cache_dir: bytes,
    /,
) -> Processor: ...
def process(
    processor: Processor,
    left: ImageIn,
    right: ImageIn,
    mask: ImageIn | None,
    calibration: bytes | None,
    skip_diagnosis: bool,
    outputs: int,
    notices: list[str],
    /,
) -> Processed: ...
def reset(processor: Processor, /) -> None: ...
def make_calibration(size: _Two, lenses: _Two, /, *doubles: bytes) -> bytes: ...
def focal_calibration(size: _Two, focal: float, baseline: float, /) -> bytes: ...
def load_calibration(
    paths: tuple[bytes, ...],
    size: _Two,
    any_size: bool,
    unit: float,
    baseline: float,
    fisheye: bool,
    first_camera: int,
    notices: list[str],
    /,
) -> tuple[bytes, bool]: ...
def reduce_calibration(
    calibration: bytes, regions: tuple[_Rectangle, _Rectangle], binning: _Two, /
) -> bytes: ...
def load_image(path: bytes, notices: list[str], /) -> ImageOut: ...
def load_map(path: bytes, scale: int, zero_unknown: bool, notices: list[str], /) -> ImageOut: ...
def score(
    estimate: ImageIn,
    truth: ImageIn,
    mask: ImageIn | None,
    clip: int,
    round: bool,
    notices: list[str],
    /,
) -> tuple[int, int, bytes, float, float, float, float]: ...
