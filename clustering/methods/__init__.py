"""The algorithms: seeding, couplings, coresets, solvers and baselines."""
