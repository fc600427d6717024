package engine

import (
	"maps"

	"github.com/purlin-iac/purlin/internal/provider"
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

func (j *journal) storeOutputs(outputs value.Object) {
	j.editMeta(func(meta *state.Meta) { meta.Outputs = outputs })
}

// home is what a plan has found out about where the stack lives, for its apply to record.
type home struct {
	newEndpoints    map[string]string
	defaults        map[string]provider.Defaults
	hasSettingsFile bool
}

// record stores the home ahead of the plan's steps, if there is any news in it.
func (h home) record(before state.Meta, j *journal) {
	endpoints, settingsFile := overlaid(before.Endpoints, h.newEndpoints), before.SettingsFile || h.hasSettingsFile
	sameDefaults := maps.EqualFunc(h.defaults, before.Defaults, maps.Equal)
	if sameDefaults && maps.Equal(endpoints, before.Endpoints) && settingsFile == before.SettingsFile {
		return
	}
	j.editMeta(func(meta *state.Meta) {
		meta.Endpoints, meta.Defaults, meta.SettingsFile = endpoints, h.defaults, settingsFile
	})
}
