"""Speed beside the peers. `make bench` runs every bench_*.py here."""
