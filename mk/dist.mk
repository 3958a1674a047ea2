# make dist VERSION=v1.2.3 sets what --version prints. The default is the tag or commit that go finds.
VERSION ?=
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.PHONY: dist

dist:
	scripts/dist.sh '$(DIST)' '$(VERSION)' $(PLATFORMS)
