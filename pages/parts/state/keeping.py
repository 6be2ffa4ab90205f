"""Work that outlasts its connection: in memory, for a time, and for its own browser only."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from pages.parts.state.tab import Session

HOURS = float(os.getenv("REGRESSION_DASHBOARD_KEEP_HOURS", "24"))
MEGABYTES = float(os.getenv("REGRESSION_DASHBOARD_KEEP_MB", "2000"))
# Results can be worked out again, so they are kept only long enough for a reload.
RESULTS_SECONDS = 60
# Stands for a tab's choices, so that the total also bounds the number of tabs.
CHOICES_BYTES = 100_000


@dataclass
class _Kept:
    session: Session
    # The id of the Streamlit session that shows it, until that is ended.
    connection: str | None
    closed_at: float | None = None


@dataclass
class Keeper:
    """Sessions by the secret of their browser and the name of their tab."""

    is_open: Callable[[str], bool]
    seconds: float = HOURS * 3600
    most_bytes: float = MEGABYTES * 1e6
    _kept: dict[tuple[str, str], _Kept] = field(default_factory=dict)
    _to_end: list[str] = field(default_factory=list)
    _lock: Lock = field(default_factory=Lock)

    def join(
        self, browser: str, earlier: str | None, is_same_tab: bool, connection: str
    ) -> tuple[str, Session]:
        """A tab gets its own work back. Any other gets a copy, under a name of its own."""
        with self._lock:
            tab = earlier or secrets.token_hex(8)
            if not (found := self._kept.get((browser, tab))):
                session = Session()
            elif is_same_tab and not (found.connection and self.is_open(found.connection)):
                session = found.session
                self._disconnect(found)
            else:
                tab, session = secrets.token_hex(8), found.session.copy()
            self._kept[browser, tab] = _Kept(session, connection)
            return tab, session

    def forget(self, browser: str) -> None:
        with self._lock:
            for key in [key for key in self._kept if key[0] == browser]:
                self._drop(key)

    def sweep(self, now: float) -> tuple[list[str], bool]:
        """The connections to end, and whether anything was let go."""
        with self._lock:
            count, closed = len(self._kept), list[tuple[float, tuple[str, str]]]()
            for key, kept in self._kept.items():
                if kept.connection and self.is_open(kept.connection):
                    kept.closed_at = None
                    continue
                kept.closed_at = now if kept.closed_at is None else kept.closed_at
                closed.append((now - kept.closed_at, key))
            files, total = set[int](), 0
            # The latest first, so that the longest closed make room.
            for age, key in sorted(closed):
                kept = self._kept[key]
                # Copies share their files.
                own = {id(file): len(file) for file in kept.session.workspace.contents.values()}
                size = total + CHOICES_BYTES + sum(own[file] for file in own.keys() - files)
                is_away = age >= RESULTS_SECONDS
                if size > self.most_bytes or (is_away and (not own or age > self.seconds)):
                    self._drop(key)
                else:
                    files.update(own)
                    total = size
                    if is_away:
                        kept.session.workspace.cache.keep_only(())
                        self._disconnect(kept)
            ended = [connection for connection in self._to_end if not self.is_open(connection)]
            self._to_end = [connection for connection in self._to_end if connection not in ended]
            return ended, bool(ended) or len(self._kept) < count

    def _drop(self, key: tuple[str, str]) -> None:
        kept = self._kept.pop(key)
        kept.session.forget()
        self._disconnect(kept)

    def _disconnect(self, kept: _Kept) -> None:
        self._to_end += [kept.connection] if kept.connection else []
        kept.connection = None
