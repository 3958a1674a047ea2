# docs/development.md describes these targets. A file in mk/ may add its own, and
# may extend APT_PACKAGES (what tests need) and LINTS (further targets).

APT_PACKAGES := aapt android-framework-res dexdump libsmali-java tomcat10-common
LINTS := lint-go lint-shell lint-actions

TEST_FLAGS ?=
FUZZTIME ?= 20s

CACHE := $(or $(CLDOCTOR_TEST_CACHE),$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cldoctor-test)
GOLANGCI_LINT := $(CACHE)/tools/github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0/golangci-lint
ACTIONLINT := $(CACHE)/tools/github.com/rhysd/actionlint/cmd/actionlint@v1.7.12/actionlint

# $(call tracked,PATTERN...) lists the files of the checkout that git does not ignore.
tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(foreach pattern,$(1),'$(pattern)')))

.PHONY: build test cover record field fuzz golden lint test-tools lint-go lint-shell lint-actions

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/cldoctor

include $(wildcard mk/*.mk)

# The packages under test/ only start other programs, so the race detector would just slow them.
test: test-tools
	go test -tags oracle -timeout 30m $(TEST_FLAGS) $$(go list ./... | grep -v /cldoctor/test/)
	go test -tags oracle -timeout 30m $(filter-out -race,$(TEST_FLAGS)) ./test/...

# One package at a time: several start JVMs that need gigabytes.
field: test-tools
	go test -tags field -timeout 60m -p 1 $(TEST_FLAGS) ./...

# go tool cover -html=bin/cover.out shows the lines.
cover:
	scripts/cover.sh bin/cover.out

# Rewrites what the Go-only tests replay of the real tools. ONLY=test/jvm limits it to one package.
record: test-tools
	scripts/record.sh $(ONLY)

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

# Rewrites the expected outputs; review the diff.
golden:
	CLDOCTOR_UPDATE=1 go test -count=1 $(sort $(addprefix ./,$(dir $(shell git grep --untracked -l testkit.Golden '*_test.go'))))

test-tools:
	scripts/install-packages.sh javac=default-jdk-headless mvn=maven npm=npm $(sort $(APT_PACKAGES))

lint: $(LINTS)

# One cross build reaches the files for other systems and other processors; make field builds every release.
lint-go: $(GOLANGCI_LINT)
	@unformatted=$$(gofmt -l $(call tracked,*.go)) && test -z "$$unformatted" || { echo "run gofmt on:" $$unformatted; exit 1; }
	go mod tidy -diff
	go vet -tags oracle,field,corpus ./...
	GOOS=windows GOARCH=arm64 go build ./...
	$(GOLANGCI_LINT) run ./...

lint-shell:
	scripts/install-packages.sh shellcheck=shellcheck
	shellcheck .ci/run $(call tracked,*.sh)

WORKFLOWS = $(call tracked,.github/workflows/*.yml */workflows/*.yml)

lint-actions: $(ACTIONLINT) lint-shell
	$(if $(WORKFLOWS),$(ACTIONLINT) $(WORKFLOWS))

# A tool's directory is named after its package and version.
$(CACHE)/tools/%:
	GOBIN=$(@D) go install $(*D)
