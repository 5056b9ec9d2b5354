"""One module for each family of workloads. Each has `run(bench: Bench) -> Iterator[Result]`, called per compiler."""
