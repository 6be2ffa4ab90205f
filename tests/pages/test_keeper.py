import gc
import weakref

import pytest

from pages.parts.state.keeping import CHOICES_BYTES, RESULTS_SECONDS, Keeper
from regression_core.project.value import Project

HOUR = 3600


class Server:
    def __init__(self, **limits):
        self.open = set()
        self.keeper = Keeper(self.open.__contains__, seconds=HOUR, **limits)

    def visit(self, connection, browser="mine", earlier=None, is_same_tab=True, file=None):
        self.open.add(connection)
        tab, session = self.keeper.join(browser, earlier, is_same_tab, connection)
        if file:
            session.workspace.move_to(Project(session.workspace.receive("a.csv", file)))
        return tab, session

    def close(self, connection, at=0):
        self.open.remove(connection)
        return self.keeper.sweep(at)


def files(session):
    return list(session.workspace.contents.values())


def test_a_tab_gets_its_own_work_back_and_a_stranger_who_knows_its_name_gets_none():
    server = Server()
    tab, session = server.visit("1", file=b"x,y")
    server.close("1")
    assert files(server.visit("2", "stranger", tab)[1]) == []
    assert server.visit("3", earlier=tab) == (tab, session)
    assert server.keeper.sweep(1) == (["1"], True)


@pytest.mark.parametrize("is_same_tab", [False, True], ids=["new", "duplicated"])
def test_another_tab_starts_from_a_copy_and_goes_its_own_way(is_same_tab):
    server = Server()
    tab, first = server.visit("1", file=b"x,y")
    other, second = server.visit("2", earlier=tab, is_same_tab=is_same_tab)
    assert (other != tab, second.workspace.project) == (True, first.workspace.project)
    second.workspace.move_to(Project(second.workspace.receive("b.csv", b"z")))
    second.workspace.drop_unused_files()
    assert (files(first), first.workspace.project.origin.name) == ([b"x,y"], "a.csv")


def test_results_go_soon_after_the_tab_closes_and_the_files_at_the_stated_time():
    server = Server()
    tab, session = server.visit("1", file=b"x,y")
    result = weakref.ref(session.workspace.cache.get("fit", 1, set))
    assert server.keeper.sweep(10 * HOUR) == server.close("1", at=10 * HOUR) == ([], False)
    assert result() is not None
    assert server.keeper.sweep(10 * HOUR + RESULTS_SECONDS) == (["1"], True)
    gc.collect()
    server.keeper.sweep(11 * HOUR)
    assert (result(), files(session)) == (None, [b"x,y"])
    server.keeper.sweep(11 * HOUR + 1)
    assert files(session) == files(server.visit("2", earlier=tab)[1]) == []


def test_the_longest_closed_make_room_and_open_tabs_never_do():
    server = Server(most_bytes=2 * (CHOICES_BYTES + 1000))
    sessions = [server.visit(name, name, file=name.encode() * 1000)[1] for name in "abcd"]
    for at, name in enumerate("bcd"):
        server.close(name, at)
    assert [bool(files(session)) for session in sessions] == [True, False, True, True]


def test_forgetting_takes_every_tab_of_one_browser():
    server = Server()
    sessions = [server.visit(c, b, file=b"x")[1] for c, b in zip("123", "aab", strict=True)]
    server.close("2")
    server.keeper.forget("a")
    assert [files(session) for session in sessions] == [[], [], [b"x"]]
    assert server.keeper.sweep(1)[0] == ["2"]
