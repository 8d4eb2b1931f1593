"""The ways to get data: upload, paste, generate, pick a sample, or start on an empty canvas."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from clustering import limits
from clustering.data.dataset import from_bytes, from_source
from clustering.data.generators import SHAPES, Recipe
from clustering.data.samples import SAMPLES
from clustering.data.workspace import Workspace
from clustering.engine.opening import scene_in
from clustering.ui.runtime import session
from clustering.ui.widgets import controls, words
from clustering.wording import short

_SIZES = (3, 8, *(step * 10**power for power in range(1, 6) for step in (2, 5, 10)))


def upload(workspace: Workspace, compact: bool = False) -> None:
    """The drop zone for a file of data or a saved scene."""

    # A new key empties the box. A file's name left in it would outstay the file's data.
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def load() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] += 1
            try:
                with st.spinner("Reading the file…"):
                    workspace.open(scene_in(file.name, file.getvalue(), workspace.scene.settings))
            except ValueError as error:
                cause = words.sentence(str(error))
                raise ValueError(f"the file {short(file.name)} was not opened. {cause}") from None

    st.file_uploader(
        "Your own file: CSV or other text, Excel, Parquet, JSON, ARFF, .npy",
        key=key,
        on_change=session.attempt,
        args=(load,),
        label_visibility="collapsed" if compact else "visible",
    )


def paste(workspace: Workspace) -> None:
    """A box for rows copied from anywhere."""
    example = "x,y\n1.5,2\n3,4.2"
    st.text_area(
        "Rows of numbers", key="pasted", height=190, placeholder=example, persist_state="session"
    )

    def load() -> None:
        workspace.load(from_bytes("Pasted text", st.session_state["pasted"].encode()))

    st.button("Use these rows", type="primary", on_click=session.attempt, args=(load,))


def generate(workspace: Workspace) -> None:
    """A shape, and once one is chosen, its controls."""
    source = workspace.scene.data.source
    recipe = source if isinstance(source, Recipe) and source.n else None

    def change(field: str, value: Any) -> None:
        if value is None:
            return
        now = workspace.scene.data
        old = now.source if isinstance(now.source, Recipe) and now.source.n else None
        new = replace(old or Recipe(), **{field: value})
        if field == "shape":
            new = replace(new, groups=SHAPES[value].groups)
        if old:
            workspace.reshape(replace(from_source(new), standardize=now.standardize))
        else:
            workspace.load(from_source(new), k=new.groups)

    def control(field: str, widget: Any, *arguments: Any, **options: Any) -> None:
        value = getattr(recipe, field, None)
        value = float(value or 0) if field == "spread" else value
        controls.mirror(
            partial(widget, *arguments), f"recipe-{field}", value, partial(change, field), **options
        )

    shapes = {name: shape.label for name, shape in SHAPES.items()}
    control(
        "shape",
        st.pills,
        "Shape",
        list(shapes),
        format_func=shapes.get,
        wrap=True,
        label_visibility="collapsed",
    )
    if recipe is None:
        return
    control("n", st.select_slider, "Rows", sorted({*_SIZES, recipe.n}), format_func="{:,}".format)
    with st.container(horizontal=True, wrap=False, gap="medium"):
        if "groups" in SHAPES[recipe.shape].controls:
            control("groups", st.slider, "Groups", 1, max(50, recipe.groups))
        if "spread" in SHAPES[recipe.shape].controls:
            control("spread", st.slider, "Spread", 0.0, max(4.0, float(recipe.spread)), step=0.05)
    with controls.row("recipe"):
        control(
            "d",
            st.segmented_control,
            "Dimension",
            (2, 3),
            format_func="{}D".format,
            label_visibility="collapsed",
        )
        control("seed", st.number_input, "Data seed", 0, limits.SEED, width=220)


def samples(workspace: Workspace) -> None:
    """The real data that comes with the app."""
    source = workspace.scene.data.source
    widget = partial(st.radio, "Sample", list(SAMPLES), index=None, label_visibility="collapsed")
    controls.mirror(
        widget,
        "sample",
        source if isinstance(source, str) else None,
        lambda name: workspace.load(from_source(name), k=SAMPLES[name].k),
        format_func=lambda name: SAMPLES[name].label,
        captions=[sample.credit for sample in SAMPLES.values()],
    )


def canvas(workspace: Workspace) -> None:
    """Buttons for a blank start."""
    st.markdown("Draw on top of this data with the tools above the picture, or start afresh.")
    with st.container(horizontal=True):
        for d in (2, 3):
            blank = partial(workspace.load, from_source(Recipe(n=0, d=d)), k=3)
            st.button(f"Start an empty {d}D canvas", on_click=blank)
