bench-dashboard: test-packages setup
	$(BIN)/python -m benchmarks.dashboard $(ARGS)

.PHONY: bench-dashboard
