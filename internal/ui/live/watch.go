package live

import (
	"context"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Watch returns program, made to tell the view how far each of its runs has come.
func (v *View) Watch(program goal.Program) goal.Program { return watched{program, v} }

type watched struct {
	goal.Program
	view *View
}

func (w watched) Run(ctx context.Context, info goal.Info, monitor goal.Monitor) error {
	if info.Preview {
		w.view.change(func(s *scene) { s.enter(building) })
		defer w.view.change(func(s *scene) { s.enter(reading) })
	}
	return w.Program.Run(ctx, info, tap{monitor, w.view})
}

// tap passes every call on unchanged.
type tap struct {
	goal.Monitor
	view *View
}

func (t tap) Declare(resources []urn.URN) error {
	t.view.change(func(s *scene) { s.declare(len(resources)) })
	return t.Monitor.Declare(resources)
}

func (t tap) Stream() {
	t.view.change(func(s *scene) { s.declare(0) })
	t.Monitor.Stream()
}

func (t tap) Register(g goal.Goal, reply func(goal.Result)) {
	u := g.URN
	t.Monitor.Register(g, func(result goal.Result) {
		t.view.change(func(s *scene) { s.endWithoutCall(u, !result.Failed) })
		reply(result)
	})
}
