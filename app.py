"""kstable's pages. Start it with `streamlit run app.py`."""

import streamlit as st

from clustering.ui import server, shell

PAGES = ("playground", "data", "algorithms", "sensitivity", "stream", "inspect", "lesson")


def main() -> None:
    st.set_page_config(page_title="kstable", page_icon=server.ICON, layout="wide")
    pages = [
        st.Page(f"pages/{name}.py", title=name.title(), default=name == PAGES[0]) for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    shell.begin(page.url_path)
    page.run()


server.stay_offline()
server.share_one_heap()
app = st.App(main, routes=server.routes(), on_script_error=shell.apologize)
