package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// blabber prints a secret, and says that it is one only after a pause.
type blabber struct {
	script
	runs *int
}

func (p blabber) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	*p.runs++
	monitor.Print("it is opensesame")
	time.Sleep(time.Minute + time.Millisecond)
	err := p.script.Run(ctx, info, monitor)
	if !info.Preview {
		monitor.Print("and then abracadabra")
		monitor.Conceal(value.String("abracadabra").Secret())
	}
	monitor.Conceal(value.String("opensesame").Secret())
	return err
}

// listen returns the notices and the program's lines that a stack will emit.
func listen(stack *engine.Stack) *[]string {
	var heard []string
	stack.Events = func(e engine.Event) {
		if e.Type == engine.Printed || e.Type == engine.Notice {
			heard = append(heard, e.Text)
		}
	}
	return &heard
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintsAreHeldUntilTheirSecretsAreKnown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stack, runs := worldWith(t, script{declare("old", "name", "x")}).stack(8), 0
		heard := listen(stack)
		// A rename is found only by a second pass, which repeats nothing.
		_, err := stack.Apply(t.Context(), engine.Request{Mode: plan.Up, Program: blabber{script{declare("new", "name", "x")}, &runs}})
		if err != nil || runs < 3 {
			t.Fatalf("%d runs ended with %v", runs, err)
		}
		wantLines(t, *heard, "is held", "it is [secret]", "is held", "it is [secret]", "and then [secret]")
	})
}

func TestPrintsOfAProgramThatIsCutShort(t *testing.T) {
	for _, interrupted := range []bool{false, true} {
		stack, stop := newWorld(moment{}).stack(8), make(chan struct{})
		heard := listen(stack)
		_, err := stack.Preview(t.Context(), engine.Request{Mode: plan.Up, Stop: stop,
			Program: programFunc(func(ctx context.Context, m goal.Monitor) error {
				m.Print("reading zones.json")
				m.Print("got canary-5f1e0c7a")
				if interrupted {
					close(stop)
					<-ctx.Done()
				}
				return errors.New("gave up")
			})})
		if err == nil {
			t.Error("the run did not fail")
		}
		wantLines(t, *heard, "reading zones.json", "got [secret]", "did not finish")
	}
}

func TestAnInterruptShowsTheLinesOfAProgramThatIsStuckInAnApply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stack, stop, runs := newWorld(moment{}).stack(8), make(chan struct{}), 0
		heard := listen(stack)
		stuck := programFunc(func(ctx context.Context, m goal.Monitor) error {
			if runs++; runs == 1 {
				return script{declare("a")}.Run(ctx, goal.Info{}, m)
			}
			m.Print("waiting for password=opensesame")
			close(stop)
			synctest.Wait()
			wantLines(t, *heard, "waiting for password=[secret]", "did not finish")
			return errors.New("gave up")
		})
		if _, err := stack.Apply(t.Context(), engine.Request{Mode: plan.Up, Stop: stop, Program: stuck}); err == nil || len(*heard) != 2 {
			t.Errorf("heard %q, and the run ended with %v", *heard, err)
		}
	})
}

func TestAFloodOfPrintsKeepsItsEnd(t *testing.T) {
	stack := newWorld(moment{}).stack(8)
	heard, long := listen(stack), strings.Repeat("x", 20<<20)
	_, err := stack.Preview(t.Context(), engine.Request{Mode: plan.Up, Program: programFunc(func(ctx context.Context, m goal.Monitor) error {
		for _, line := range []string{long, long, "last"} {
			m.Print(line)
		}
		return script{declare("a")}.Run(ctx, goal.Info{}, m)
	})})
	if err != nil || len(*heard) != 3 || !strings.Contains((*heard)[0], "first 1 lines") || (*heard)[2] != "last" {
		t.Errorf("got %v and %d events", err, len(*heard))
	}
}

type programFunc func(context.Context, goal.Monitor) error

func (f programFunc) Run(ctx context.Context, _ goal.Info, monitor goal.Monitor) error {
	return f(ctx, monitor)
}
