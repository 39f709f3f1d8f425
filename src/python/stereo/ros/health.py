"""What the node reports on /diagnostics."""

import time
from dataclasses import dataclass, field

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus, KeyValue

from .. import Result


@dataclass
class Health:
    """What happened since the last report."""

    start: float = field(default_factory=time.monotonic)
    images: list[int] = field(default_factory=lambda: [0, 0])
    pairs: int = 0
    dropped: int = 0
    frame_seconds: list[float] = field(default_factory=list)
    result: Result | None = None
    failure: str = ""

    def verdict(self, topics: list[str]) -> tuple[bytes, str]:
        if self.failure:
            return DiagnosticStatus.ERROR, self.failure
        silent = [topic for topic, count in zip(topics, self.images, strict=True) if not count]
        if silent:
            return DiagnosticStatus.WARN, (
                f"no images on {' and '.join(silent)}; check the names, or set raw for image_raw"
            )
        if not self.pairs:
            return DiagnosticStatus.WARN, (
                "the stamps of the two cameras differ; set approximate_sync, or raise its tolerance"
            )
        if self.result and self.result.findings:
            return DiagnosticStatus.WARN, self.result.findings[0].message
        if self.dropped:
            return DiagnosticStatus.WARN, "dropping frames; set downscale, or fewer disparities"
        return DiagnosticStatus.OK, "matching"

    def status(self, name: str, topics: list[str]) -> DiagnosticStatus:
        rate = len(self.frame_seconds) / (time.monotonic() - self.start)
        values = {"frames a second": f"{rate:.1f}", "dropped": str(self.dropped)}
        if self.result:
            values["ms a frame"] = f"{1000 * np.mean(self.frame_seconds):.1f}"
            values["valid percent"] = f"{100 * np.isfinite(self.result.disparity).mean():.1f}"
        level, message = self.verdict(topics)
        return DiagnosticStatus(
            level=level,
            name=name,
            message=message,
            hardware_id=self.result.device if self.result else "",
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
