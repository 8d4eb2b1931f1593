"""The peer for a launch: a Streamlit app with one chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

x, y = np.random.default_rng(0).normal(size=(2, 3_000))
st.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers")))
