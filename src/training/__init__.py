"""Makes the weights of `--preset best`; see docs/refiner.md."""
