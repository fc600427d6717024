package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// ForeignProject is another tool's project, which brings its own program and settings. Once the
// folder has a purlin.yaml too, only its settings count, and they lie under Purlin's.
type ForeignProject interface {
	// Build gets the program ready.
	Build(ctx context.Context) (Built, error)
	// Passphrase returns the user's phrase for the project's secrets, or "".
	Passphrase() (string, error)
	// Key returns the one spelling under which Settings lists a key.
	Key(typed string) string
	// Settings returns the stack's settings. A secret is decrypted only if reveal holds for its key.
	Settings(reveal func(key string) bool) (value.Object, error)
	// Stacks returns the stacks that have a settings file.
	Stacks() []string
	// SettingsPath returns where the stack's settings file is, or would be.
	SettingsPath() (string, error)
	// CheckSettings fails if Settings are not all that a run would need.
	CheckSettings() error
	// SetAt stores a setting or a part of one, encrypted if it is secret. Null removes it. The path starts with the key.
	SetAt(path value.Path, setting value.Value) error
	// Advise returns the next step after a resource's failure, in the terms of the project's own SDK.
	Advise(problem *diag.Error) string
	// ProviderSettings puts a provider's settings into Purlin's form.
	ProviderSettings(pkg string, settings value.Object) (value.Object, error)
}

// Host is what a workspace lends to a foreign project.
type Host struct {
	Project  *project.Project
	Stack    string
	Sandbox  bool
	Packages *Packages
	Getenv   func(string) string
	Notice   func(string)
	// Load reads the stack's state.
	Load func(context.Context) (*state.Snapshot, error)
}

// openForeign returns the folder's foreign project, or nil if it has none that counts.
func openForeign(options Options, found *project.Project, stack *engine.Stack, packages *Packages) (ForeignProject, error) {
	if options.OpenForeign == nil && found.PulumiOnly {
		return nil, errors.New("only the purlin command runs the project of " + found.PulumiFile)
	}
	if options.OpenForeign == nil || found.PulumiFile == "" {
		return nil, nil
	}
	foreign, err := options.OpenForeign(Host{
		Project: found, Stack: options.Stack, Sandbox: options.Sandbox, Packages: packages,
		Getenv: options.Getenv, Notice: options.Notice, Load: stack.Load,
	})
	if err != nil {
		return nil, err
	}
	if err := borrowPassphrase(stack.Keyring, foreign, options.Getenv); err != nil {
		return nil, err
	}
	if !options.Untouched {
		ignoreLocalDir(found.Dir)
	}
	return foreign, nil
}

// withForeignSettings returns a factory that also takes settings in the foreign tool's form.
func withForeignSettings(foreign ForeignProject, pkg string, factory provider.Factory) provider.Factory {
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		settings, err := foreign.ProviderSettings(pkg, config.Settings)
		if err != nil {
			return nil, err
		}
		config.Settings = settings
		return factory(ctx, config)
	}
}

// borrowPassphrase lets the foreign project's phrase stand in for Purlin's, if that is not set.
func borrowPassphrase(keyring *secrets.Keyring, foreign ForeignProject, getenv func(string) string) (err error) {
	if keyring.Passphrase != "" {
		return nil
	}
	for _, variable := range []string{"PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"} {
		if getenv(variable) != "" {
			keyring.PassphraseFrom = variable
			break
		}
	}
	keyring.Passphrase, err = foreign.Passphrase()
	return err
}

// ignoreLocalDir keeps state out of version control, as a foreign project's .gitignore does not.
func ignoreLocalDir(projectDir string) {
	path := filepath.Join(projectDir, LocalDir, ".gitignore")
	if _, err := os.Stat(path); err != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte("*\n"), 0o600) // a folder that is read-only gets no state either
	}
}
