package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/value"
)

// IsProgramSetting reports whether a key is neither a provider's nor the engine's.
func (st *Stack) IsProgramSetting(key string) bool {
	if st.IsProviderSetting != nil && st.IsProviderSetting(key) {
		return false
	}
	return key != goal.AllowDataLoss && key != goal.AcceptUnmanaged
}

func judgeUnread(project string, config value.Object, use goal.SettingUse) (warnings []string, err error) {
	unread := withoutKeysOf(config.Keys(), use.Asked)
	if len(unread) == 0 {
		return nil, nil
	}
	// The source shows what is read in a branch or a callback that this run did not reach.
	var source goal.SourceKeys
	if use.Source != nil {
		source = use.Source()
	}
	asked := slices.Concat(slices.Sorted(maps.Keys(use.Asked)), slices.Sorted(maps.Keys(source.Asked)))
	unset := withoutKeysOf(asked, config)
	var problems []error
	for _, key := range withoutKeysOf(unread, source.Asked) {
		typed := strings.TrimPrefix(key, project+":") // as Pulumi would have it
		i := slices.IndexFunc(unset, func(meant string) bool { return isNearMiss(typed, meant) })
		switch {
		case i < 0 && use.Asked == nil: // it may be read in a way that no search sees
		case i < 0:
			warnings = append(warnings, fmt.Sprintf("the program does not read the setting %q; correct its key, or remove it", key))
		case use.Asked == nil && source.Quoted[key]:
			warnings = append(warnings,
				fmt.Sprintf("the program reads the setting %q, which is not set; is %q meant for it?", unset[i], key))
		default:
			problems = append(problems, &diag.Error{
				Field: "config " + key,
				Cause: fmt.Errorf("the program does not read this setting, but does read %q, which is not set", unset[i]),
				Next:  fmt.Sprintf("rename it to %s in the stack's settings; if it is no typo, remove it or set %[1]s too", unset[i]),
			})
		}
	}
	return warnings, errors.Join(problems...)
}

func withoutKeysOf[M ~map[string]V, V any](keys []string, known M) []string {
	return slices.DeleteFunc(keys, func(key string) bool {
		_, isKnown := known[key]
		return isKnown
	})
}

func secretsInClear(config value.Object, use goal.SettingUse) (warnings []string) {
	if use.Source == nil { // with no folder there is no settings file
		return nil
	}
	for key, setting := range config {
		if setting.HasSecret() {
			continue
		}
		if use.Asked[key] || use.Asked == nil && use.Source().Asked[key] {
			warnings = append(warnings, fmt.Sprintf(
				"the program reads the setting %q as a secret, but it is stored in clear; run `purlin config set --secret %s`",
				key, diag.ShellWord(key)))
		}
	}
	return warnings
}
