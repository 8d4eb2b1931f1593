"""Starting the app, and what its server does beside Streamlit."""
