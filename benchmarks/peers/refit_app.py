"""The peer for a click: a minimal st.plotly_chart app that refits KMeans after each deletion."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.cluster import KMeans

from clustering.data.generators import Recipe

if "points" not in st.session_state:
    st.session_state.points = Recipe(n=int(st.query_params.n), d=int(st.query_params.d)).points()
if st.button("Delete a random point"):
    st.session_state.points = np.delete(st.session_state.points, 7, axis=0)
points = st.session_state.points
labels = KMeans(5, random_state=0).fit_predict(points)
trace = go.Scatter3d if points.shape[1] == 3 else go.Scattergl
clusters = (dict(zip("xyz", points[labels == j].T, strict=False)) for j in range(5))
traces = [trace(mode="markers", marker={"size": 3}, **axes) for axes in clusters]
st.plotly_chart(go.Figure(traces, {"title": str(len(points))}))
