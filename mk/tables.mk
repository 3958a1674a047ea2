.PHONY: tables

# The Android tables take access flags from the JDK's, so those are built in first.
tables:
	go run ./internal/platform/gen internal/platform/tables jdk
	go run ./internal/platform/gen internal/platform/tables android
