"""Navigation, and nothing else."""

import streamlit as st
from starlette.middleware import Middleware

from pages.parts import downloads, look, serving, shell
from pages.parts.links import script_of

PAGES = ["Upload", "Fit", "Validate", "Predict", "Monitor", "Groups", "Learn"]


def main() -> None:
    st.set_page_config(look.NAME, page_icon=look.ICON, layout="wide")
    upload, *others = PAGES
    pages = [
        st.Page(script_of(upload), title=upload, url_path="start", default=True),
        *(st.Page(script_of(name), title=name, url_path=name.lower()) for name in others),
        # The first page lives at the root, so its own name has to lead there.
        st.Page(lambda: shell.go_to(upload), url_path=upload.lower(), visibility="hidden"),
    ]
    shell.run(st.navigation(pages, position="top"))


# As an App, so that a cold link to /fit is not taken for a file in the pages folder.
app = st.App(
    main,
    lifespan=serving.lifespan,
    middleware=[Middleware(serving.explaining_hosts), Middleware(downloads.uncompressed)],
)

if __name__ == "__main__":
    main()
