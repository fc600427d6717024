package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// configPaths returns the stack's settings files, the one to edit last. The sandbox
// reads the real stack's settings and lays its own over them.
func (w *Workspace) configPaths() []string {
	paths := []string{config.Path(w.Project.Dir, w.options.Stack)}
	if w.sandbox != nil {
		paths = append(paths, config.Path(w.sandbox.dir, w.options.Stack))
	}
	return paths
}

func (w *Workspace) ownConfig() (*config.File, error) {
	paths := w.configPaths()
	return config.Load(paths[len(paths)-1])
}

// Config returns the stack's settings. A secret is decrypted only if reveal holds for its key.
func (w *Workspace) Config(reveal func(key string) bool) (value.Object, error) {
	if w.options.Embedded != nil {
		return w.options.Embedded.Config.Clone(), nil
	}
	merged, sources := value.Object{}, map[string]*config.File{}
	for _, path := range w.configPaths() {
		file, err := config.Load(path)
		if err != nil {
			return nil, err
		}
		for key, setting := range file.Values {
			merged[key], sources[key] = setting, file
		}
	}
	for _, key := range merged.Keys() {
		if !reveal(key) {
			continue
		}
		opened, err := w.Stack.Keyring.Vault(sources[key].Envelope).Open(value.Object{key: merged[key]})
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", filepath.Base(sources[key].Path), key, err)
		}
		maps.Copy(merged, opened)
	}
	if w.guest == nil {
		return merged, nil
	}
	under, err := w.guest.Settings(func(key string) bool { return sources[key] == nil && reveal(key) })
	if err != nil {
		return nil, err
	}
	maps.Copy(under, merged)
	return under, nil
}

// openConfig returns the settings of a run. If the key to their secrets is not at hand, they
// come still sealed, beside an error that is a secrets.NoKeyError.
func (w *Workspace) openConfig() (value.Object, error) {
	return w.runConfig(func(string) bool { return true })
}

// CheckSettings fails if a run would refuse the stack's settings. It decrypts nothing.
func (w *Workspace) CheckSettings() error {
	_, err := w.runConfig(func(string) bool { return false })
	return err
}

func (w *Workspace) runConfig(reveal func(key string) bool) (value.Object, error) {
	if w.guest != nil {
		if err := w.guest.CheckSettings(); err != nil {
			return nil, err
		}
	}
	settings, err := w.Config(reveal)
	if _, noKey := errors.AsType[*secrets.NoKeyError](err); noKey {
		settings, _ = w.Config(func(string) bool { return false }) // the files have just been read
	}
	if settings == nil && err != nil {
		return nil, err
	}
	settings, refusal := w.forProviders(settings)
	if refusal != nil {
		return nil, refusal
	}
	return settings, err
}

// forProviders returns the settings as a run takes them, unless one that is meant for a provider would not reach it.
func (w *Workspace) forProviders(settings value.Object) (value.Object, error) {
	if w.guest == nil {
		if w.sandbox == nil { // there, one file's value may be laid over another's
			if err := checkPrefixes(settings); err != nil {
				return nil, err
			}
		}
		return settings, w.keyChecker(settings).checkAll()
	}
	settings, borrowed := withClassicKeys(settings)
	googlePackage, _ := w.Stack.Packages(schema.Google)
	if ambient := googlePackage.Ambient; ambient != nil && w.sandbox == nil {
		if err := checkBorrowed(settings, borrowed, ambient(nil)); err != nil {
			return nil, err
		}
	}
	return settings, w.keyChecker(settings).checkAll()
}

func (w *Workspace) keyChecker(settings value.Object) keyChecker {
	return keyChecker{settings: settings, guest: w.guest, namespace: w.Project.Name}
}

// checkNewSetting fails if a run would refuse the key, once it is set. Mistakes in other keys must not keep it from being set.
func (w *Workspace) checkNewSetting(key string, setting value.Value) error {
	settings, err := w.Config(func(string) bool { return false })
	if err != nil {
		return err
	}
	before := checkPrefixes(settings)
	settings[key] = setting
	if w.guest != nil {
		settings, _ = withClassicKeys(settings)
	} else if after := checkPrefixes(settings); after != nil && before == nil && w.sandbox == nil {
		return after
	}
	return w.keyChecker(settings).check(key)
}

// editConfig changes the stack's own file, with other commands kept out meanwhile.
func (w *Workspace) editConfig(edit func(*config.File) error) error {
	local := filepath.Join(w.Project.Dir, LocalDir)
	if err := os.MkdirAll(local, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(local, "config.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	file, err := w.ownConfig()
	if err != nil {
		return err
	}
	return edit(file)
}

// SetConfig stores a setting, sealed if it is secret. Null removes it. A guest's
// settings stay in its own file, so that its own tool still finds them.
func (w *Workspace) SetConfig(ctx context.Context, key string, setting value.Value) error {
	if !setting.IsNull() {
		if err := w.checkNewSetting(key, setting); err != nil {
			return err
		}
	}
	return w.storeConfig(ctx, key, setting)
}

func (w *Workspace) storeConfig(ctx context.Context, key string, setting value.Value) error {
	return w.editConfig(func(file *config.File) error {
		if w.Project.IsGuest && w.sandbox == nil && file.Values[key].IsNull() {
			return w.guest.Set(key, setting)
		}
		if setting.IsNull() && file.Values[key].IsNull() {
			return fmt.Errorf("%s has no setting %q\nnext: `purlin config list` shows the settings", file.Path, key)
		}
		if setting.IsSecret() {
			box, err := w.settingBox(ctx, file, key)
			if err != nil {
				return err
			}
			setting, file.Envelope = box.Seal(setting), box.Envelope()
		}
		file.Set(key, setting)
		return file.Save()
	})
}
