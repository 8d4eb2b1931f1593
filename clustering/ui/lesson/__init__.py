"""The lesson: `steps` declares it, `scenes` holds its data, and `pictures` draws and measures."""
