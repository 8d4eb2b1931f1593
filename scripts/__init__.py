"""Tools for developers: fuzzers, the README's animation, and the browser driver."""
