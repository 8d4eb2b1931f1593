"""The larger pieces of the pages, several of which the lesson shows too."""
