"""The paper in ten live steps."""

from typing import Any

import streamlit as st

from clustering.ui.lesson.steps import STEPS
from clustering.ui.runtime import session
from clustering.ui.widgets import controls, shell

visitor = session.current()
visitor.step = number = min(max(visitor.step, 0), len(STEPS) - 1)
cases = STEPS[number]
if len(cases) > 1:
    controls.remembered("lesson-case", cases)
case = st.session_state["lesson-case"] if len(cases) > 1 else ""
step = cases[case]
workspace = session.workspace(f"lesson-{number + 1}{case}", step.start)
shell.Heading(workspace.scene).say(step.heading)


def go(to: int) -> None:
    visitor.step = min(max(to, 0), len(STEPS) - 1)


def turn(by: int) -> None:
    go(visitor.step + by)


with controls.row("lesson"):
    # The arrow keys press these two, by their keys: see the board's keys.js. Streamlit's own
    # shortcuts are deaf while a toggle or a checkbox has the focus.
    st.button("Back", "lesson-back", on_click=turn, args=(-1,), disabled=number == 0)
    # Plain buttons, since a segmented control would keep the arrow keys to itself.
    with st.container(horizontal=True, gap="xxsmall", width="content", key="steps"):
        for index in range(len(STEPS)):
            look: Any = {"type": "primary"} if index == number else {}
            st.button(str(index + 1), f"step-{index}", on_click=go, args=(index,), **look)
    last = cases is STEPS[-1]
    st.button("Next", "lesson-next", on_click=turn, args=(1,), disabled=last)
    if len(cases) > 1:
        controls.choice("Case", {name: name for name in cases}, "lesson-case")
    st.space("stretch")
    if st.button(f"Open this in {step.page.title()}"):
        page, settings = step.in_full(st.session_state)
        main = session.workspace()
        main.open(workspace.scene, example=not workspace.is_work)
        main.suggest_k, visitor.handed_back = False, {}
        st.session_state.update(settings)
        st.switch_page(f"pages/{page}.py")

prose, picture = st.columns([4, 11], gap="medium")
with prose.container(key="prose"):
    st.markdown(step.text)
    figures = st.container()
    knobs = st.container(border=True)
    knobs.markdown(f"**Try it.** {step.task}")
with picture.container(key=workspace.name):
    facts = step.show(workspace, knobs)
figures.markdown(step.figures.format(**facts))
