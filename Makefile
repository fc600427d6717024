# Modules besides the main one, which ./... does not reach.
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/*/go.mod))
TEST_SERVERS := internal/state/gcs/gcstest/fakegcs internal/plugin/tofu/tofutest/lab

.PHONY: build demo test lint conformance live soak bench generate dist

build:
	go build -o bin/ ./cmd/...

demo: build
	scripts/demo

# The tests install a Kubernetes control plane into the user's cache if they find none.
# SKIP is a pattern of tests to leave out, as for go test -skip.
test:
	go test -timeout 30m -skip '$(SKIP)' ./...
	cd examples/certificates && go test ./...
	cd examples/custom && go test ./...
	cd examples/fleet && go test ./...
	cd examples/landing-zone && go test ./...
	cd examples/loadbalancer && go test ./...
	cd examples/tenants && go test -race ./...

# The linter's cache holds findings under the paths of the checkout that made them, and reads //nolint from
# those paths. Shared with a checkout that has since been removed, it fails clean code, so each has its own.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint:
	go build ./...
	GOOS=windows go build ./...
	GOOS=darwin go build ./...
	set -e; for module in . conformance $(TEST_SERVERS) $(EXAMPLES); do (cd $$module && go vet ./... && golangci-lint run --timeout 40m ./...); done

# Several of these tests build and run the binary, which Go's test cache cannot see.
conformance:
	cd conformance && go test -count=1 -timeout 60m ./...

# Makes and deletes real resources in PROJECT, which must be on the command line. See docs/testing.md.
live:
	go run ./scripts/live -project '$(if $(findstring command line,$(origin PROJECT)),$(PROJECT))' -types '$(TYPES)' -out '$(or $(OUT),recordings)'

soak:
	go test -timeout 0 ./internal/engine -run TestRandomHistories -rapid.checks 100000

# About half an hour, on an otherwise idle Linux machine. `go run ./bench -help` lists the flags.
bench:
	go run ./bench

generate: build
	set -e; PURLIN_PROVIDER_MIRROR=$$(go run ./scripts/mirror); export PURLIN_PROVIDER_MIRROR; \
	for example in $(EXAMPLES); do bin/purlin -C $$example add --facts-only --again; done
	go test ./internal/cli/explain -run TestProofPageIsCurrent -update
	go test ./internal/project -run TestModulesAreCurrent -update

# Archives and checksums in dist/. TARGETS="linux/amd64 darwin/arm64" picks some of the six
# systems, each a few CPU-minutes from a cold cache; VERSION overrides `git describe`.
dist:
	go run ./scripts/dist -targets '$(TARGETS)' -version '$(VERSION)'
