.PHONY: bench-gate

# HISTORIES is a folder of real histories as CSV files; docs/history.md says which.
bench-gate: setup
	$(BIN)/python -m benchmarks.gate $(if $(HISTORIES),--histories '$(HISTORIES)') $(ARGS)
