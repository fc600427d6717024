package engine

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// learnCredentials runs the program against the stored outputs, if some provider's
// credentials are to be had from it alone, or may have been rotated since they were stored.
func (s *session) learnCredentials() {
	if s.req.Program == nil || !slices.ContainsFunc(s.base.Sorted(), hasCredentials) {
		return
	}
	handler := &credentialsHandler{current: s.base.Current(), providers: s.providers, finder: s.finder}
	// A program that no longer works must not stand in the way of a destroy.
	if err := s.runner.newPreview(handler).run(); err != nil && !s.control.stopped() {
		s.events.notice("the program failed, so its providers take their credentials from state or the environment: " + err.Error())
	}
}

func hasCredentials(r *state.Record) bool {
	return len(r.Withheld) > 0 || r.Kind == goal.Provider && r.Object.Inputs.Value().HasSecret()
}

// credentialsHandler sets up the program's providers, and answers its other goals from state.
type credentialsHandler struct {
	current   map[urn.URN]*state.Record
	providers *providers
	finder    *finder
}

func (h *credentialsHandler) handle(g goal.Goal) (goal.Result, error) {
	r := h.current[g.URN]
	if g.Kind == goal.External {
		_, result, err := h.finder.readExternal(g)
		return result, err
	}
	if g.Kind == goal.Provider && !g.Inputs.Value().HasUnknown() {
		return goal.Result{}, h.providers.declare(g, keyOf(r))
	}
	return skippedResult(r), nil
}

func (*credentialsHandler) declare([]urn.URN) error                           { return nil }
func (*credentialsHandler) expectStream(*stream) []urn.URN                    { return nil }
func (*credentialsHandler) waitsFor(urn.URN) []urn.URN                        { return nil }
func (*credentialsHandler) checkSettings(value.Object, goal.SettingUse) error { return nil }
