"""Can these clusters be trusted, and which rows drive them?

`engine/inspector.py` takes a scene through the stages, and `words` puts the results into sentences.
"""
