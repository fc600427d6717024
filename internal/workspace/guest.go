package workspace

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Guest is another tool's project, which brings its own program and settings. Once the
// folder has a purlin.yaml too, only its settings count, and they lie under Purlin's.
type Guest interface {
	// Build gets the program ready.
	Build(ctx context.Context) (Built, error)
	// Passphrase returns the user's phrase for the guest's secrets, or "".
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
	// Set stores a setting, encrypted if it is secret. Null removes it.
	Set(key string, setting value.Value) error
	// ProviderSettings puts a provider's settings into Purlin's form.
	ProviderSettings(pkg string, settings value.Object) (value.Object, error)
}

// openGuest wires in the folder's guest, if it has one.
func (w *Workspace) openGuest() (err error) {
	switch {
	case w.Project.GuestFile == "":
		return nil
	case w.options.Guest == nil && w.Project.IsGuest:
		return errors.New("only the purlin command runs the project of " + w.Project.GuestFile)
	case w.options.Guest == nil:
		return nil
	}
	if w.guest, err = w.options.Guest(w); err != nil {
		return err
	}
	if err := w.borrowPassphrase(); err != nil {
		return err
	}
	packages := w.packages()
	w.Stack.Packages = engine.PackagesOf(packages)
	for name, pkg := range packages {
		factory := pkg.New
		pkg.New = func(ctx context.Context, config provider.Config) (_ provider.Provider, err error) {
			if config.Settings, err = w.guest.ProviderSettings(name, config.Settings); err != nil {
				return nil, err
			}
			return factory(ctx, config)
		}
		packages[name] = pkg
	}
	if !w.options.Untouched {
		w.ignoreLocalDir()
	}
	return nil
}

// borrowPassphrase lets the guest's phrase stand in for Purlin's, if that is not set.
func (w *Workspace) borrowPassphrase() (err error) {
	keyring := w.Stack.Keyring
	if keyring.Passphrase != "" {
		return nil
	}
	for _, variable := range []string{"PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"} {
		if w.options.Getenv(variable) != "" {
			keyring.PassphraseFrom = variable
			break
		}
	}
	keyring.Passphrase, err = w.guest.Passphrase()
	return err
}

// ignoreLocalDir keeps state out of version control, as a guest's .gitignore does not.
func (w *Workspace) ignoreLocalDir() {
	path := filepath.Join(w.Project.Dir, LocalDir, ".gitignore")
	if _, err := os.Stat(path); err != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte("*\n"), 0o600) // a folder that is read-only gets no state either
	}
}

// ConfigKey returns the spelling under which Config lists a key.
func (w *Workspace) ConfigKey(typed string) string {
	if !w.Project.IsGuest {
		return typed
	}
	return w.guest.Key(typed)
}

// ImportConfig copies the guest's settings, where the stack has none of that key, so that
// the guest's files can go. It returns the keys that it copied.
func (w *Workspace) ImportConfig(ctx context.Context) (copied []string, err error) {
	if w.guest == nil || w.Project.IsGuest {
		return nil, errors.New("settings are imported in a folder with both a Pulumi.yaml and a purlin.yaml of the same name\n" +
			"next: write purlin.yaml when the program moves to Purlin's SDK; until then Pulumi's files are used as they are")
	}
	own, err := w.ownConfig()
	if err != nil {
		return nil, err
	}
	isNew := func(key string) bool { return own.Values[key].IsNull() }
	settings, err := w.guest.Settings(isNew)
	if err = errors.Join(err, w.guest.CheckSettings()); err != nil {
		return nil, err
	}
	all := settings.Clone()
	maps.Copy(all, own.Values)
	all, _ = withClassicKeys(all)
	for _, key := range all.Keys() {
		if isNew(key) {
			if err := w.storeConfig(ctx, key, all[key].SecretIf(all[key].HasSecret())); err != nil {
				return copied, err
			}
			copied = append(copied, key)
		}
	}
	// Even with nothing to copy, the stack must have a file once the guest's is gone.
	return copied, w.editConfig((*config.File).Save)
}
