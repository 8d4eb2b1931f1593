"""kstable's pages. Start it with `streamlit run app.py`."""

import streamlit as st

from clustering.server import routes
from clustering.ui.runtime.waiting import page_run
from clustering.ui.widgets import shell

PAGES = ("playground", "data", "algorithms", "sensitivity", "stream", "inspect", "lesson")


def main() -> None:
    st.set_page_config(page_title="kstable", page_icon=routes.ICON, layout="wide")
    pages = [
        st.Page(f"pages/{name}.py", title=name.title(), default=name == PAGES[0]) for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    with page_run():
        shell.begin(page.url_path)
        page.run()


routes.stay_offline()
routes.share_one_heap()
app = st.App(main, routes=routes.routes(), on_script_error=shell.apologize)
