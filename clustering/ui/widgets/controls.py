"""Widgets that show and change the scene. The scene rules; a widget only mirrors it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering import limits
from clustering.data.scene import Scene
from clustering.data.workspace import Workspace
from clustering.engine import catalog, sensitivities
from clustering.methods.table import SOLVERS
from clustering.ui.runtime import session
from clustering.ui.widgets import words


def mirror(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    change: Callable[[Any], object],
    **options: Any,
) -> None:
    """Show a widget at a value, and call `change` with the value that the user gives it."""
    # Set on every run. A widget that is not told its value shows its default once it is drawn
    # anew, as on another page, and then sends that back as if the user had chosen it.
    st.session_state[key] = value

    def changed() -> None:
        session.attempt(change, st.session_state[key])

    widget(key=key, on_change=changed, persist_state="session", **options)


_ABOUT = {
    "k": "The number of clusters.",
    "ell": "Cost is distance to this power: 2 is k-means, 1 is k-medians.",
    "seed": "Fixes every random choice of the algorithms.",
    "size": "How many rows the coreset draws.",
    "eps": "Weights are blurred by up to ε/2, so that most survive an edit.",
    "n_init": "n_init: KMeans keeps the best of this many starts.",
    "solver": f"The exact search shrinks the coreset to {limits.EXACT_ROWS} rows.",
}


def _number(label: str, low: float, high: float, step: float) -> Callable[..., Any]:
    shape = "%d" if isinstance(step, int) else "%g"
    return partial(st.number_input, label, low, high, step=step, format=shape)


def titles(scene: Scene, names: Iterable[str]) -> dict[str, str]:
    """Methods' names, with what a menu calls them."""
    return {name: catalog.method(scene, name).title(scene.settings.ell) for name in names}


def solver_names(ell: float) -> dict[str, str]:
    """The same for solvers."""
    return {name: words.sentence(each.name(ell))[:-1] for name, each in SOLVERS.items()}


_WIDGETS: dict[str, Callable[..., Any]] = {
    "k": _number("k", 1, limits.K, 1),
    "ell": _number("Power ℓ", 1.0, limits.ELL, 0.5),
    "seed": _number("Seed", 0, limits.SEED, 1),
    "size": _number("Coreset size m", 1, limits.CORESET_SIZE, 50),
    "eps": _number("Jitter ε", limits.LEAST_EPS, 1.0, 0.1),
    "n_init": _number("KMeans restarts", 1, limits.N_INIT, 1),
    "left": partial(st.selectbox, "Left board"),
    "right": partial(st.selectbox, "Right board"),
    "solver": partial(st.selectbox, "The coreset's solver"),
}


def setting(workspace: Workspace, name: str, **options: Any) -> None:
    """The widget for one of the scene's settings."""
    settings = workspace.scene.settings
    value = float(getattr(settings, name)) if name in ("ell", "eps") else getattr(settings, name)
    if name in ("left", "right", "solver"):
        offered = solver_names(settings.ell)
        if name != "solver":
            offered = titles(workspace.scene, [*catalog.names(), str(value)])
        options |= {"options": list(offered), "format_func": offered.__getitem__}
    widget = partial(_WIDGETS[name], help=_ABOUT.get(name), **options)
    mirror(widget, f"{workspace.name}-{name}", value, lambda new: workspace.adjust(**{name: new}))


def popover(label: str, key: str) -> Any:
    """A popover to fill only while it is `.open`: a hidden widget would not hear that the scene
    has changed, and would send its old value back."""
    return st.popover(label, key=key, on_change="rerun")


def settings_menu(workspace: Workspace, names: list[str], label: str = "Settings") -> None:
    """Further settings, one click away."""
    menu = popover(label, "settings-menu")
    if menu.open:
        with menu:
            for start in range(0, len(names), 2):
                with st.container(horizontal=True, wrap=False):
                    for name in names[start : start + 2]:
                        setting(workspace, name, width=230)


def row(key: str) -> DeltaGenerator:
    """A line of controls, each with its label beside it."""
    return st.container(horizontal=True, vertical_alignment="center", key=f"inline-{key}")


def remembered(key: str, options: Iterable[Any], default: Any = None) -> None:
    """Have the browser keep a widget's value. It starts at `default`, or at the first option."""
    visitor, allowed = session.current(), list(options)
    if key in visitor.handed_back and key not in visitor.controls:
        st.session_state[key] = visitor.handed_back[key]
    value = st.session_state.get(key)
    if not any(type(value) is type(option) and value == option for option in allowed):
        value = allowed[0] if default is None else default
    st.session_state[key] = value  # on every run, as in `mirror`
    visitor.controls.setdefault(key, st.session_state[key])


def switch(label: str, key: str, on: bool = False, where: Any = st, **more: Any) -> bool:
    """A toggle, remembered across pages."""
    remembered(key, (on, not on))
    return where.toggle(label, key=key, persist_state="session", **more)


def choice(label: str, options: Mapping[Any, str], key: str, where: Any = st) -> Any:
    """One of a few options, remembered across pages; the first to begin with."""
    remembered(key, options)
    return where.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        required=True,
        label_visibility="collapsed",
        persist_state="session",
    )


def menu(label: str, options: Mapping[Any, str], key: str, default: Any = None, **more: Any) -> Any:
    """Like `choice`, as a drop-down list."""
    remembered(key, options, default)
    words = options.__getitem__
    return st.selectbox(
        label, list(options), format_func=words, key=key, persist_state="session", **more
    )


def amount(label: str, options: Iterable[int], key: str, default: int, **more: Any) -> int:
    """A `menu` of whole numbers."""
    return menu(label, {number: f"{number:,}" for number in options}, key, default, **more)


def trials(scene: Scene) -> int:
    """The menu for the number of deletions that a method is measured by."""
    usual = sensitivities.usual_trials(scene)
    return amount("Trials", sensitivities.TRIALS, f"trials-{usual}", usual, width=140)


def needs_rows(workspace: Workspace, heading: Any, least: int = 1) -> None:
    """End the page, with a way out, if it has too few rows to say anything about."""
    if workspace.scene.live().sum() < least:
        heading.say(f"This page needs at least {least} row{'s' * (least > 1)}")
        st.page_link("pages/data.py", label="Choose data, or draw some")
        st.stop()
