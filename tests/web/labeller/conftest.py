"""The labeller in Chromium, against one real server."""

import os
from dataclasses import replace

import pytest
from driving import chromium, live
from labelling import open_labeller
from recorded import HEAD, record, suggest

from signcam.analysis.results import Person, Result
from signcam.core.values import Head
from signcam.segmenters.model import Model
from signcam.segmenters.values import Letter, Reading, Span
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import cache_path, cached_suggestions

SCORES = [(1, 1.4, 0.8), (2, 2.6, 0.5), (3.8, 4.2, -0.1)]  # two suggestions and a near miss, in five seconds
LETTERS = tuple(Letter(letter, 1.02 + 0.1 * index) for index, letter in enumerate("ANNA"))
CONVERSATION = [
    Span(1, 1.4, 0.9, reading=Reading("ANNA", 0.9, LETTERS, ("ANA", "ANNE"))),
    Span(2, 2.6, 0.8, reading=Reading("BOP", 0.2, (), ("BOB", "POP"))),
    Span(3, 3.4, 0.8, reading=Reading("XQ", 0.1)),
    Span(0.4, 0.8, 0.9, person=2, reading=Reading("ZOE", 0.8)),
    Span(4, 4.4, 0.9, "nod", 2),
    Span(2, 3, 0.9, "pointing"),
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return SessionStore(tmp_path_factory.mktemp("sessions"))


@pytest.fixture(scope="session")
def server(store, tmp_path_factory):
    env = os.environ | dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path_factory.mktemp("home")))
    with live("browser", "--sessions", store.root, env=env) as server:
        yield server


@pytest.fixture
def session(store):
    return record(store, seconds=5, scores=SCORES)


@pytest.fixture
def conversation(store):
    """Two people with hands, whose suggestions have words."""
    session = record(store, seconds=5, signer="Ana")
    with_both = [
        Result.of(
            each.frame,
            each.time,
            {1: each, 2: Person(each.time, Head(HEAD._replace(x=230), 0, 0, 0.9), (), None, 2)},
            1,
        )
        for each in session.results()
    ]
    session.results_path.write_bytes(b"".join(result.to_line() for result in with_both))
    suggest(session, CONVERSATION)
    found = cached_suggestions(session, Model.load())
    people = {number: replace(presence, hands_s=5) for number, presence in found.people.items()}
    replace(found, people=people).save(cache_path(session, Model.load()))
    return session


@pytest.fixture
def visit(page, server):
    """Opens a session in the test's tab, or in another, with suggestions not played."""

    def visit(session, tab=page):
        open_labeller(tab, server, session.id)
        tab.uncheck("#play-on-jump")
        return tab

    return visit


@pytest.fixture
def tab(visit, session):
    return visit(session)


@pytest.fixture
def talk(visit, conversation):
    return visit(conversation)
