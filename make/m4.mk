.PHONY: bench-m4

bench-m4: setup
	$(BIN)/python -m benchmarks.m4_records
	$(BIN)/python -m benchmarks.m4_published
