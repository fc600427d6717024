package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// talker prints around a pause, and then once more what it goes on to call a secret.
type talker struct {
	script
	runs *int
}

func (p talker) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	*p.runs++
	monitor.Print("before")
	time.Sleep(time.Minute + time.Millisecond)
	monitor.Print("after hunter2-hunter2")
	monitor.Conceal(value.String("hunter2-hunter2").Secret())
	return p.script.Run(ctx, info, monitor)
}

func TestASlowProgramIsHeardWhileItIsPlannedAndOnlyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stack := worldWith(t, script{declare("old", "name", "x")}).stack(8)
		started, runs := time.Now(), 0
		var heard []string
		stack.Events = func(e engine.Event) {
			if early := time.Since(started) < time.Minute; e.Type == engine.Printed && early == (e.Text == "before") {
				heard = append(heard, e.Text)
			} else {
				t.Errorf("after %s came %v", time.Since(started), e)
			}
		}
		// A rename is found only by a second pass.
		if _, err := stack.Preview(t.Context(), engine.Request{Mode: plan.Up, Program: talker{script{declare("new", "name", "x")}, &runs}}); err != nil {
			t.Fatal(err)
		}
		if want := []string{"before", "after [secret]"}; runs < 2 || !slices.Equal(heard, want) {
			t.Errorf("%d runs printed %s, want %v", runs, strings.Join(heard, ", "), want)
		}
	})
}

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
