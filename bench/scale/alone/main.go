// Command alone takes one step of a stack's life with the real engine and a real
// SQLite file, but a provider that does nothing and a program in the same process.
//
//	alone STATE_FILE COUNT WIDTH USES up|preview|destroy
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
)

func main() {
	var g graph
	var command string
	if len(os.Args) < 2 {
		log.Fatal("usage: alone STATE_FILE COUNT WIDTH USES up|preview|destroy")
	}
	_, err := fmt.Sscan(strings.Join(os.Args[2:], " "), &g.count, &g.width, &g.uses, &command)
	if err == nil {
		err = run(context.Background(), os.Args[1], g, command)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, path string, g graph, command string) (err error) {
	store, err := sqlite.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	stack := &engine.Stack{
		Project: "bench", Name: "dev", Store: store, Packages: engine.PackagesOf(map[string]engine.Package{
			"null": {New: func(context.Context, provider.Config) (provider.Provider, error) { return null{}, nil }},
		}),
	}
	var outcome engine.Outcome
	var want plan.Summary
	switch command {
	case "up":
		want.Create = g.count
		outcome, err = stack.Apply(ctx, engine.Request{Mode: plan.Up, Program: g})
	case "destroy":
		want.Delete = g.count
		outcome, err = stack.Apply(ctx, engine.Request{Mode: plan.Destroy})
	default:
		want.Same = g.count
		var p *plan.Plan
		p, err = stack.Preview(ctx, engine.Request{Mode: plan.Up, Program: g})
		if err == nil {
			outcome.Summary = p.Summary()
		}
	}
	if err == nil && outcome.Summary != want {
		err = fmt.Errorf("%s did %+v, not %+v", command, outcome.Summary, want)
	}
	return err
}
