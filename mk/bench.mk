.PHONY: bench

bench: build test-tools
	scripts/install-packages.sh time
	go run ./test/bench $(BENCH_FLAGS) bin/cldoctor
