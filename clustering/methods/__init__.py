"""The clustering methods, one to a file. `table` lists them, and `interface` says what one is."""
