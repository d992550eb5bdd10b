GO       ?= go
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
FUZZTIME ?= 1m
PROFILE  := cmd/rdblens/default.pgo

.PHONY: build test race integration spark lint fuzz accuracy savings bench pgo dist clean help

build: ## build bin/rdblens
	CGO_ENABLED=0 $(GO) build -trimpath -o bin/ ./cmd/rdblens

test: ## run the tests that need only Go
	$(GO) test ./...

race: ## run those tests under the race detector
	$(GO) test -race -timeout 30m ./...

integration: ## also run the tests that need servers, a browser and other programs
	$(GO) test -tags integration -timeout 30m ./...

spark: ## test the Parquet listing in Spark; needs Java 17 and SPARK_HOME
	$(GO) test -tags integration,spark -run Spark ./report/internal/keys

lint: ## check formatting, then run go vet and golangci-lint
	@files=$$(gofmt -l cmd parser report) && test -z "$$files" || { echo "run gofmt -w on:" $$files; exit 1; }
	$(GO) vet -tags integration ./...
	golangci-lint run

fuzz: ## run each fuzz target for FUZZTIME
	@set -e; for package in $$($(GO) list ./...); do \
		for target in $$($(GO) test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			$(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package; \
		done; \
	done

accuracy: ## hold the memory model against real servers; takes ACCURACYFLAGS
	$(GO) run ./report/internal/tools accuracy $(ACCURACYFLAGS)

savings: ## hold the savings that advise promises against real servers; takes SAVINGSFLAGS
	$(GO) run ./report/internal/tools savings $(SAVINGSFLAGS)

bench: ## measure speed and memory, and update docs/performance.md; takes BENCHFLAGS
	$(GO) run ./report/internal/tools bench --page docs/performance.md $(BENCHFLAGS)

pgo: ## renew the profile that guides the compiler
	$(GO) run -trimpath ./report/internal/tools bench --pgo $(PROFILE)

dist: ## write release archives and their checksums to dist/; takes VERSION
	rm -rf dist
	$(GO) run ./report/internal/tools dist --version $(VERSION) -o dist

clean: ## remove bin/ and dist/
	rm -rf bin dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' Makefile
