"""Drives the Sessions page as a person would, for tests and benchmarks."""

import shutil
from urllib.request import Request, urlopen

from playwright.sync_api import expect

from signcam.sessions.labels import Labels
from signcam.sessions.session import Session


def visit(page, server):
    page.goto(f"{server.origin}/web/sessions.html?token={server.token}")
    expect(page.locator("#lessons")).to_contain_text("labelled")


def empty(server, store):
    for job in server.ask("/api/jobs")[1]["jobs"]:
        urlopen(Request(f"{server.origin}/api/jobs/{job['id']}", headers=server.headers, method="DELETE")).close()
    shutil.rmtree(store.root, ignore_errors=True)


def copy_of(session, store, name, title=None, signer=None, labels=()):
    copy = Session(shutil.copytree(session.folder, store.root / name))
    copy.rename(title or name, signer)
    Labels.of(labels).save(copy.labels_path)
    return copy


def drop(page, *paths, at=(500, 620)):
    """As the system does, so a folder can be dropped too."""
    devtools, data = page.context.new_cdp_session(page), {"items": [], "files": list(map(str, paths))}
    for kind, (x, y) in ("dragEnter", (300, 20)), ("dragOver", at), ("drop", at):
        event = {"type": kind, "x": x, "y": y, "data": data | {"dragOperationsMask": 1}}
        devtools.send("Input.dispatchDragEvent", event)


def start_import(page, name="Import"):
    expect(page.locator("#start")).to_have_text(name)
    page.click("#start")


def download(page, name, menu=".card summary"):
    page.locator(menu).first.click()
    with page.expect_download() as started:
        page.locator(".menu .panel").get_by_text(name).click()
    return started.value


def titles(page):
    return sorted(page.locator(".card .title").all_text_contents())


def fits(page, *selectors):
    """Whether these are wholly on screen, and nothing sticks out at the side."""
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=0.99)
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
