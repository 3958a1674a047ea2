.PHONY: corpus

# The field cases run even if a figure misses its threshold.
corpus: build test-tools
	status=0; \
	go run ./test/corpus -aside $(CORPUS_FLAGS) || status=1; \
	go test -tags corpus -timeout 60m $(TEST_FLAGS) ./test/corpus && exit $$status
