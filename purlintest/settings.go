package purlintest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/labels"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// loadSettings fills Config with a real stack's settings. It opens no state and no secret.
func (s *Stack) loadSettings(stack string) (err error) {
	w, err := workspace.Open(s.t.Context(), workspace.Options{
		Dir: ".", Stack: stack, Packages: builtin.Registry(), Getenv: providerSources, Keyring: new(secrets.Keyring), Untouched: true,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if known := w.Stacks.InFiles(); !slices.Contains(known, stack) && stack != workspace.DefaultStack {
		return fmt.Errorf("Options.Settings: the project has no file purlin.%s.yaml; its stacks are [%s]", stack, strings.Join(known, ", "))
	}
	if err := w.Settings.Check(); err != nil {
		return err
	}
	settings, err := w.Settings.Read(func(string) bool { return false })
	if err != nil {
		return err
	}
	for _, key := range settings.Keys() {
		switch setting := settings[key]; {
		case !suitsTests(w.Packages.Registry, key):
		case setting.HasSecret():
			s.unopened = append(s.unopened, key)
		case setting.Kind() == value.KindString:
			s.Config[key] = setting.Text()
		default:
			s.Config[key] = string(setting.JSON())
		}
	}
	return nil
}

// suitsTests reports whether a test takes a real setting. Of a provider's, it takes
// those that shape resources, and none that could say how to reach a server.
func suitsTests(packages registry.Registry, key string) bool {
	entry, name := packages.Owner(key)
	if entry == nil {
		return key != goal.AllowDataLoss && key != goal.AcceptUnmanaged
	}
	return name == labels.Setting || slices.Contains(entry.Settings.Defaults, name)
}

// checkSecrets ends the test unless it has a value for each real secret, since the
// program would otherwise take a path that the real stack does not.
func (s *Stack) checkSecrets() {
	s.t.Helper()
	var lines []string
	for _, key := range s.unopened {
		_, isSecret := s.Secrets[key]
		if _, isPlain := s.Config[key]; !isSecret && !isPlain {
			lines = append(lines, fmt.Sprintf("\n\tstack.Secrets[%q] = \"made-up\"", key))
		}
	}
	if len(lines) > 0 {
		s.t.Fatalf("purlintest: a test opens no real secret, so give each a value before the run:%s", strings.Join(lines, ""))
	}
}
