package engine_test

import (
	"context"
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
)

// complainer logs an error about a resource, as a Pulumi program can.
type complainer struct{ script }

func (p complainer) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	return errors.Join(p.script.Run(ctx, info, monitor), &diag.Error{Resource: p.script[0].URN, Cause: errors.New("too big")})
}

func TestAProgramsErrorPointsToTheDeclaration(t *testing.T) {
	a := declare("a")
	a.Source = "index.js:7"
	_, err := newWorld(moment{}).up(complainer{script{a}})
	wantError(t, err, `"a" (index.js:7): too big`)
}

func TestADeletionNamesThoseBeforeIt(t *testing.T) {
	user := declare("b")
	user.Dependencies = append(user.Dependencies, thingURN("a"))
	stack := worldWith(t, script{declare("a"), user}).stack(8)
	for _, mode := range []plan.Mode{plan.Up, plan.Destroy} {
		p, err := stack.Preview(t.Context(), engine.Request{Mode: mode, Program: script{declare("c")}})
		if err != nil {
			t.Fatal(err)
		}
		if last := p.Deletes[1]; last.URN != thingURN("a") || len(last.After) != 1 || last.After[0] != thingURN("b") {
			t.Errorf("in %s, %s goes after %v", mode, last.URN, last.After)
		}
	}
}
