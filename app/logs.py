"""Log lines on stderr, for people or for log collectors."""

import json
import logging
import time
from collections import Counter
from datetime import UTC, datetime

LINES_A_MINUTE = 30


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry)


class FloodLimit(logging.Filter):
    """Lets each place in the code write so many lines a minute. Its next line then says how many were left out."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0
        self._written: Counter[tuple[str, int]] = Counter()
        self._left_out: Counter[tuple[str, int]] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._written = minute, Counter()
        place = record.pathname, record.lineno
        if self._written[place] >= LINES_A_MINUTE:
            self._left_out[place] += 1
            return False
        self._written[place] += 1
        if count := self._left_out.pop(place, 0):
            record.msg, record.args = f"{record.getMessage()} ({count} lines of this kind were left out)", None
        return True


def start_logging(style: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if style == "json" else logging.Formatter("%(asctime)s %(message)s", "%X"))
    handler.addFilter(_is_our_fault)
    handler.addFilter(FloodLimit())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("signcam").setLevel(logging.INFO)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP has had its 400. aiohttp's traceback would quote it, token and all."""
    from aiohttp.http import HttpProcessingError

    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
