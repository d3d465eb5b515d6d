"""Log lines on stderr, for people or for log collectors."""

import json
import logging
from datetime import UTC, datetime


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


def start_logging(style: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter() if style == "json" else logging.Formatter("%(asctime)s %(message)s", "%X"))
    handler.addFilter(_is_our_fault)
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("signcam").setLevel(logging.INFO)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP has had its 400. aiohttp's traceback would quote it, token and all."""
    from aiohttp.http import HttpProcessingError

    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
