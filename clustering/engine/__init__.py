"""A scene's results and estimates, cached, with no knowledge of Streamlit."""
