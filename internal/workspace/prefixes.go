package workspace

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

// givenSetting returns a setting as the default provider gets it, or null.
func givenSetting(described registry.Settings, name string, settings value.Object) (given value.Value) {
	for _, prefix := range described.Prefixes {
		if setting := settings[prefix+name]; !setting.IsNull() {
			given = setting
		}
	}
	return given
}

// withBorrowed gives a provider the defaults that a Pulumi project has for its twin, where it has
// none of its own: gcp:project becomes google-native:project. It returns their names too.
func withBorrowed(described registry.Settings, settings value.Object) (used value.Object, borrowed []string) {
	if described.PulumiPrefix == "" {
		return settings, nil
	}
	used = settings.Clone()
	for _, name := range described.Defaults {
		twins := settings[described.PulumiPrefix+name]
		if !twins.IsZero() && givenSetting(described, name, settings).IsNull() {
			used[described.Prefixes[0]+name] = twins
			borrowed = append(borrowed, name)
		}
	}
	return used, borrowed
}

// checkBorrowed refuses a borrowed setting that the environment contradicts. Pulumi would have
// followed the environment, so nothing says which of the two the stack's resources are in.
func checkBorrowed(described registry.Settings, settings value.Object, borrowed []string, ambient provider.Defaults) error {
	for _, name := range borrowed {
		key := described.PulumiPrefix + name
		twins := settings[key]
		if ambient[name] == "" || twins.HasSecret() || ambient[name] == twins.Text() {
			continue
		}
		return &diag.Error{
			Field: key, Cause: fmt.Errorf("it is %q, and the environment gives the %s provider %q", twins.Text(), described.Title, ambient[name]),
			Next: fmt.Sprintf("say which is meant with `purlin config set %s%s VALUE`", described.Prefixes[0], name),
		}
	}
	return nil
}

// checkPrefixes refuses one setting that has two values under two prefixes, since one would be passed over.
func checkPrefixes(described registry.Settings, settings value.Object) error {
	for _, prefix := range described.Prefixes {
		for _, name := range goal.Settings(settings, []string{prefix}).Keys() {
			winner, other := settings[described.Prefix()+name], settings[prefix+name]
			if winner.IsNull() || other.IsNull() {
				continue
			}
			bothSealed := winner.HasSecret() && other.HasSecret() // they cannot be compared
			if bothSealed || winner.Text() == other.Text() {
				continue
			}
			return &diag.Error{
				Field: prefix + name,
				Cause: fmt.Errorf("it is the same setting as %s%s, which has another value", described.Prefix(), name),
				Next:  "remove one of them with `purlin config rm`",
			}
		}
	}
	return nil
}
