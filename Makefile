# Modules besides the main one, which ./... does not reach.
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/*/go.mod))

.PHONY: build demo test lint conformance soak generate

build:
	go build -o bin/ ./cmd/...

demo: build
	scripts/demo

# The tests install a Kubernetes control plane into the user's cache if they find none.
test:
	go test -timeout 30m ./...

lint:
	go build ./...
	GOOS=windows go build ./...
	GOOS=darwin go build ./...
	set -e; for module in . conformance $(EXAMPLES); do (cd $$module && go vet ./... && golangci-lint run --timeout 40m ./...); done

conformance:
	cd conformance && go test -timeout 60m ./...

soak:
	go test -timeout 0 ./internal/engine -run TestRandomHistories -rapid.checks 100000

generate: build
	set -e; for example in $(EXAMPLES); do bin/purlin -C $$example add --facts-only --again; done
	go test ./internal/explain -run TestProofPageIsCurrent -update
