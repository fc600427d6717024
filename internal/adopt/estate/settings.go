package estate

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// storeSettings stores those of the estate that the stack lacks. It leaves alone a default
// provider that has resources already, since a new project or host would move them.
func (s *source) storeSettings(ctx context.Context, stored *state.Snapshot) error {
	if len(s.estate.Settings) == 0 {
		return nil
	}
	present, err := s.w.Settings.Read(func(string) bool { return false })
	if err != nil {
		return err
	}
	inUse := map[string]bool{}
	for _, r := range stored.Records {
		if r.Exists() && r.Provider == 0 {
			inUse[goal.PackageOf(r.URN.Type())] = true
		}
	}
	for _, key := range s.estate.Settings.Keys() {
		setting := s.estate.Settings[key]
		entry, name := s.w.Packages.Registry.Owner(key)
		switch {
		case !present[key].IsNull() || setting.IsNull():
			continue
		case entry == nil:
		case !goal.Settings(present, entry.Settings.Prefixes)[name].IsNull():
			continue
		case inUse[entry.Name]:
			if stored.Defaults[entry.Name][name] != setting.Text() {
				s.warnings = append(s.warnings, fmt.Sprintf("%s is not set, since the stack has resources that were made without it", key))
			}
			continue
		case entry.Settings.IsSecret != nil:
			setting = setting.SecretIf(entry.Settings.IsSecret(name, setting))
		}
		if err := s.storeSetting(ctx, key, setting.SecretIf(setting.HasSecret())); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) storeSetting(ctx context.Context, key string, setting value.Value) error {
	if setting.IsSecret() {
		s.secrets = append(s.secrets, key)
	}
	return s.w.Settings.Set(ctx, key, setting)
}
