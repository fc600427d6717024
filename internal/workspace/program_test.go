package workspace

import (
	"context"
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
)

type countedBinary struct{ builds, runs, closes int }

func (b *countedBinary) Run(context.Context, goal.Info, goal.Monitor) error { b.runs++; return nil }
func (b *countedBinary) Close() error                                       { b.closes++; return nil }

func TestProgramIsBuiltOnceAndRemoved(t *testing.T) {
	for name, tc := range map[string]struct {
		prepare bool
		want    countedBinary
	}{
		"unused":            {false, countedBinary{}},
		"run twice":         {false, countedBinary{1, 2, 1}},
		"prepared and run":  {true, countedBinary{1, 2, 1}},
		"prepared, not run": {true, countedBinary{1, 0, 1}},
	} {
		var got countedBinary
		p := &Program{build: func(context.Context) (Built, error) { got.builds++; return &got, nil }}
		if tc.prepare {
			p.Prepare(t.Context())
		}
		var err error
		for range tc.want.runs {
			err = errors.Join(err, p.Run(t.Context(), goal.Info{}, nil))
		}
		err = errors.Join(err, p.Close())
		if err != nil || got != tc.want {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, err, tc.want)
		}
	}
}

func TestPreparedBuildFailsTheRun(t *testing.T) {
	broken := errors.New("it does not compile")
	p := &Program{build: func(context.Context) (Built, error) { return nil, broken }}
	p.Prepare(t.Context())
	if err := p.Run(t.Context(), goal.Info{}, nil); !errors.Is(err, broken) {
		t.Errorf("Run: got %v, want %v", err, broken)
	}
	if err := p.Close(); err != nil {
		t.Errorf("Close: %v", err)
	}
}

func TestPreparedBuildHoldsUpNeitherAnInterruptNorClose(t *testing.T) {
	ended := false
	p := &Program{build: func(ctx context.Context) (Built, error) {
		<-ctx.Done()
		ended = true
		return nil, ctx.Err()
	}}
	p.Prepare(t.Context())
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := p.Run(interrupted, goal.Info{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Run: got %v, want it cancelled", err)
	}
	if err := p.Close(); err != nil || !ended {
		t.Errorf("Close: got %v, and the build has ended: %v", err, ended)
	}
}
