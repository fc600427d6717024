package engine

import (
	"maps"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// editMeta changes what belongs to the stack as a whole. The maps in it are shared, so edit must replace them.
func (j *journal) editMeta(edit func(*state.Meta)) {
	j.append(func(now *state.Snapshot) state.Entry {
		meta := now.Meta
		edit(&meta)
		return state.Entry{Meta: &meta}
	})
}

func (s *session) storeOutputs(outputs value.Object) {
	s.journal.editMeta(func(meta *state.Meta) { meta.Outputs = outputs })
}

// recordHome stores where the stack lives, ahead of the plan's steps, if there is any news in that.
func (s *session) recordHome(mode plan.Mode) {
	before := s.base.Meta
	endpoints, defaults := overlaid(before.Endpoints, s.newEndpoints), before.Defaults
	if mode == plan.Up { // only the program shows which resources go by defaults
		defaults = s.places.ofStack(defaults)
	}
	settingsFile := before.SettingsFile || s.hasSettingsFile
	sameDefaults := maps.EqualFunc(defaults, before.Defaults, maps.Equal)
	if sameDefaults && maps.Equal(endpoints, before.Endpoints) && settingsFile == before.SettingsFile {
		return
	}
	s.journal.editMeta(func(meta *state.Meta) {
		meta.Endpoints, meta.Defaults, meta.SettingsFile = endpoints, defaults, settingsFile
	})
}
