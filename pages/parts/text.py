"""Showing sentences that hold users' own names and labels, which must stay text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

import streamlit as st

from pages.parts import state
from pages.parts.links import link
from regression_core.errors import RegressionError
from regression_core.reading import OpenQuestionError
from regression_core.wording.messages import Message

_MARKUP = re.compile(
    r"[\\`*\[\]<#|~$&]|(?<![^\W_])_|_(?![^\W_])|^[-+>=]|(?<=^\d)[.)](?= )|(?<=^\d\d)[.)](?= )"
)
# Links, emoji, icons and arrows are found after escapes are undone, so an unseen joiner parts them.
_PATTERNS = re.compile(r"(?i)(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[-=>](?:\s|$))")
# A browser would end a line at the hyphen of an exponent or a date.
_IN_A_NUMBER = re.compile(r"(?<=\de-)(?=\d)|(?<=\d{4}-)(?=\d\d-)|(?<=\d{4}-\d\d-)(?=\d)")
_INTERVAL = re.compile(r"\([^()\[\]]*% interval[^()\[\]]*\)[.,;]?")
LONGEST_LEAD = 150
_TONES = {
    "good": (st.success, "green", ":material/check_circle:"),
    "warn": (st.warning, "orange", ":material/warning:"),
    "bad": (st.error, "red", ":material/error:"),
    "info": (st.info, "blue", ":material/info:"),
}
MARKS = {tone: f":{colour}[{icon}]" for tone, (_, colour, icon) in _TONES.items()}


def plain(text: object) -> str:
    """Markdown that shows as exactly this text."""
    one_line = " ".join(str(text).split())
    unbroken = _IN_A_NUMBER.sub("\u2060", one_line) if " " in one_line.lstrip("< ") else one_line
    return _MARKUP.sub(r"\\\g<0>", _PATTERNS.sub("\u2060", unbroken))


def say(*sentences: str) -> None:
    st.markdown(plain(" ".join(sentences)))


def lead(sentence: str) -> None:
    """The page's main sentence, with its intervals in a lighter type."""
    place = st.container(key="lead" if len(sentence) <= LONGEST_LEAD else "long-lead")
    place.markdown(_INTERVAL.sub(r":gray[\g<0>]", plain(sentence)))


def aside(sentences: Iterable[str]) -> None:
    """Small print, a line for each sentence."""
    if lines := "  \n".join(map(plain, sentences)):
        st.caption(lines)


def notes(sentences: Sequence[str]) -> None:
    """Small print that folds away where it would be a wall of text."""
    if sum(map(len, sentences)) < 200:
        aside(sentences)
    else:
        with st.expander("What was left out or adjusted", type="compact"):
            aside(sentences)


def alert(message: Message) -> None:
    show, _, icon = _TONES[message.tone]
    title = f"**{plain(message.title)}** " if message.title else ""
    show(title + plain(message.text), icon=icon)


@contextmanager
def guarded() -> Iterator[None]:
    """Show what the user can put right in place of the rest of this block."""
    try:
        yield
    except OpenQuestionError as error:
        alert(Message("warn", error.question.text))
        link("Upload", "Answer it on Upload")
    except state.UnsuitedFileError as error:
        alert(Message("bad", str(error)))
        link("Upload", "Go to Upload")
    except state.StoppedError as error:
        alert(Message("info", str(error)))
        # Any click runs the page again, and several blocks may wait for the same work.
        st.button("Start again", key=uuid4().hex)
    except RegressionError as error:
        alert(Message("bad", str(error)))
