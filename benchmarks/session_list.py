"""How quickly does the Sessions page open with 1,000 sessions?

    python benchmarks/session_list.py

Each session has 200 labels, half of them words. The first opening is the first request that signcam gets.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil
from browsing import copy_of
from driving import chromium, live
from recorded import record

from signcam.sessions.labels import Label
from signcam.sessions.store import SessionStore

SESSIONS, LABELS, REPEATS = 1000, 200, 5
# From the start of navigation until the browser has painted the page in which this holds.
PAINTED = """async () => {
  while (!(%s)) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now();
}"""
OPEN = PAINTED % "document.querySelector('.card')"
WHOLE = PAINTED % f"document.querySelectorAll('.card').length === {SESSIONS}"
COUNTED = PAINTED % "document.querySelector('#lessons').textContent.includes('labelled')"
SEARCHED = """async (text) => {
  const [field, start] = [document.querySelector("[name=find]"), performance.now()];
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""


def fill(store, scratch):
    original = record(SessionStore(scratch), seconds=1)
    original.thumbnail()
    for number in range(SESSIONS):
        labels = [Label(n, n + 1, n % 2 == 0, f"WORD{number}X{n}" * (n % 2 == 0)) for n in range(LABELS)]
        copy_of(original, store, f"{number:04}", f"Lesson {number}", f"Signer {number % 40}", labels)


def cpu_ms(server, tab):
    """Of the server's own process, and of the tab's main thread. They are read once the page is on screen."""
    metrics = {each["name"]: each["value"] for each in tab.send("Performance.getMetrics")["metrics"]}
    return 1000 * sum(psutil.Process(server.process.pid).cpu_times()[:2]), 1000 * metrics["TaskDuration"]


def opening(browser, server):
    page = browser.new_page(viewport={"width": 1366, "height": 640})
    (tab := page.context.new_cdp_session(page)).send("Performance.enable", {"timeDomain": "threadTicks"})
    before = cpu_ms(server, tab)
    page.goto(f"{server.origin}/web/sessions.html?token={server.token}", wait_until="commit")
    opened, after = page.evaluate(OPEN), cpu_ms(server, tab)
    return page, (opened, page.evaluate(WHOLE), page.evaluate(COUNTED), after[0] - before[0], after[1])


def main():
    with tempfile.TemporaryDirectory() as scratch:
        fill(store := SessionStore(Path(scratch, "sessions")), scratch)
        with live("browser", "--sessions", store.root) as server, chromium() as browser:
            time.sleep(1)
            (page, first), later = opening(browser, server), []
            for _ in range(REPEATS):
                page.close()
                page, figures = opening(browser, server)
                later.append(figures)
            keys = [page.evaluate(SEARCHED, "Signer 17"[:length]) for length in (*range(1, 10), 0)]
    print("| Opening, ms | On screen | Every card | Labels counted | Server's CPU | Page's CPU |\n" + "|---" * 6 + "|")
    for name, figures in ("First", first), ("Later", map(statistics.median, zip(*later, strict=True))):
        print(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
    print(
        f"\nA key in the search box takes {statistics.median(keys):.0f} ms at the median, {max(keys):.0f} ms at worst."
    )


if __name__ == "__main__":
    main()
