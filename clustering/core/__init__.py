"""What everything shares: the problem, the solution, distances, keys and checks."""
