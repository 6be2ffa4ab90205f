"""Navigation, and nothing else."""

import streamlit as st

from pages.parts import shell

PAGES = ["Upload", "Fit", "Validate", "Predict", "Monitor", "Groups", "Learn"]


def main() -> None:
    st.set_page_config("Regression Dashboard", page_icon=shell.ICON, layout="wide")
    pages = [
        st.Page(shell.script_of(title), title=title, url_path=title.lower()) for title in PAGES
    ]
    shell.run(st.navigation(pages, position="top"))


# As an App, so that a cold link to /fit is not taken for a file in the pages folder.
app = st.App(main)

if __name__ == "__main__":
    main()
