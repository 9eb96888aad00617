GO ?= go
# A static binary without urfave/cli's Markdown code starts a millisecond sooner, which is half of a typical run.
BUILD = CGO_ENABLED=0 $(GO) build -trimpath -tags urfave_cli_no_docs

.PHONY: all test generate clean

all:
	$(BUILD) -o bin/nvptx-as ./cmd/nvptx-as

test:
	$(GO) test ./...

generate:
	$(GO) generate ./...

clean:
	rm -rf bin dist
