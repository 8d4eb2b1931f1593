"""Points and where they come from: generators, samples, files and the scene."""
