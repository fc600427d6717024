package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/project/config"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// Settings reads and writes a stack's settings, and refuses those that would not reach their provider.
type Settings struct {
	project  *project.Project
	files    settingsFiles
	embedded *Embedded      // if set, it has the settings, and there are no files
	foreign  ForeignProject // nil unless the folder has one
	keyring  *secrets.Keyring
	keys     *Keys
	packages *Packages
}

func revealAll(string) bool  { return true }
func revealNone(string) bool { return false }

// Read returns the stack's settings, over the project's. A secret is decrypted only if reveal holds for its key.
func (s *Settings) Read(reveal func(key string) bool) (value.Object, error) {
	if s.embedded != nil {
		return s.embedded.Config.Clone(), nil
	}
	own, err := s.readOwn(reveal)
	if err != nil {
		return nil, err
	}
	return s.OfProject().under(own)
}

func (s *Settings) readOwn(reveal func(key string) bool) (value.Object, error) {
	merged, sources := value.Object{}, map[string]*config.File{}
	for _, path := range s.files.paths() {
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
		opened, err := s.keyring.Vault(sources[key].Envelope).Open(value.Object{key: merged[key]})
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", filepath.Base(sources[key].Path), key, err)
		}
		maps.Copy(merged, opened)
	}
	if s.foreign == nil {
		return merged, nil
	}
	under, err := s.foreign.Settings(func(key string) bool { return sources[key] == nil && reveal(key) })
	if err != nil {
		return nil, err
	}
	maps.Copy(under, merged)
	return under, nil
}

// open returns the settings of a run. If the key to their secrets is not at hand, they
// come still sealed, beside an error that is a secrets.NoKeyError.
func (s *Settings) open() (value.Object, error) {
	return s.forRun(revealAll)
}

// Check fails if a run would refuse the stack's settings. It decrypts nothing.
func (s *Settings) Check() error {
	_, err := s.forRun(revealNone)
	return err
}

func (s *Settings) forRun(reveal func(key string) bool) (value.Object, error) {
	if s.foreign != nil {
		if err := s.foreign.CheckSettings(); err != nil {
			return nil, err
		}
	}
	settings, err := s.Read(reveal)
	if isNoKey(err) {
		settings, _ = s.Read(revealNone) // the files have just been read
	}
	if settings == nil && err != nil {
		return nil, err
	}
	settings, refusal := s.forProviders(settings)
	if refusal != nil {
		return nil, refusal
	}
	return settings, err
}

// Set stores a setting, sealed if it is secret. Null removes it. A foreign
// project's settings stay in its own file, so that its own tool still finds them.
func (s *Settings) Set(ctx context.Context, key string, setting value.Value) error {
	if !setting.IsNull() {
		if err := s.checkNew(key, setting); err != nil {
			return err
		}
	}
	return s.store(ctx, key, setting)
}

func (s *Settings) store(ctx context.Context, key string, setting value.Value) error {
	return s.files.edit(func(file *config.File) error {
		if s.project.PulumiOnly && s.files.sandboxDir == "" && file.Values[key].IsNull() {
			return s.foreign.SetAt(value.Keys(key), setting)
		}
		if setting.IsNull() && file.Values[key].IsNull() {
			return s.OfProject().noSetting(file.Path, key)
		}
		if setting.IsSecret() {
			box, err := s.keys.settingBox(ctx, file, key)
			if err != nil {
				return err
			}
			setting, file.Envelope = box.Seal(setting), box.Envelope()
		}
		file.Set(key, setting)
		return file.Save()
	})
}

// forProviders returns the settings as a run takes them, unless one that is meant for a provider would not reach it.
func (s *Settings) forProviders(settings value.Object) (value.Object, error) {
	inSandbox := s.files.sandboxDir != ""
	for _, entry := range s.packages.Registry.Listed {
		var err error
		switch {
		case s.foreign != nil:
			var borrowed []string
			settings, borrowed = withBorrowed(entry.Settings, settings)
			if len(borrowed) > 0 && !inSandbox && !s.isShared(entry.Settings.PulumiPrefix) {
				err = checkBorrowed(entry.Settings, settings, borrowed, entry.Settings.Ambient(s.packages.Env(entry), nil))
			}
		case !inSandbox: // there, one file's value may be laid over another's
			err = checkPrefixes(entry.Settings, settings)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.withSecretsMarked(settings), s.keyChecker(settings).checkAll()
}

// withSecretsMarked keeps a provider's sensitive setting out of what a run shows and stores, even if it was given in clear.
func (s *Settings) withSecretsMarked(settings value.Object) value.Object {
	for key, setting := range settings {
		entry, name := s.packages.Registry.Owner(key)
		if entry != nil && entry.Settings.IsSecret != nil && !setting.HasSecret() {
			settings[key] = setting.SecretIf(entry.Settings.IsSecret(name, setting))
		}
	}
	return settings
}

func (s *Settings) keyChecker(settings value.Object) keyChecker {
	return keyChecker{packages: s.packages.Registry, settings: settings, foreign: s.foreign, namespace: s.project.Name, postponed: s.isShared}
}

// checkNew fails if a run would refuse the key, once it is set. Mistakes in other keys must not keep it from being set.
func (s *Settings) checkNew(key string, setting value.Value) error {
	before, err := s.readOwn(revealNone)
	if err != nil {
		return err
	}
	after := before.Clone()
	after[key] = setting
	for _, entry := range s.packages.Registry.Listed {
		if s.foreign != nil {
			after, _ = withBorrowed(entry.Settings, after)
			continue
		}
		clash := checkPrefixes(entry.Settings, after)
		if clash != nil && s.files.sandboxDir == "" && checkPrefixes(entry.Settings, before) == nil {
			return clash
		}
	}
	if after, err = s.OfProject().under(after); err != nil {
		return err
	}
	return s.keyChecker(after).check(key)
}

// OfProvider returns, decrypted and without their prefix, the settings that a package lists for its default provider.
func (s *Settings) OfProvider(entry *registry.Entry) (value.Object, error) {
	isListed := func(key string) bool {
		name, isOwn := entry.Settings.Name(key)
		return isOwn && slices.Contains(entry.Settings.Names, name)
	}
	all, err := s.Read(isListed)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all, func(key string, _ value.Value) bool { return !isListed(key) })
	return goal.Settings(all, entry.Settings.Prefixes), nil
}

// Key returns the spelling under which Read lists a key.
func (s *Settings) Key(typed string) string {
	if !s.project.PulumiOnly {
		return typed
	}
	return s.foreign.Key(typed)
}

// Import copies the foreign project's settings, where the stack has none of that key, so that
// its files can go. It returns the keys that it copied.
func (s *Settings) Import(ctx context.Context) (copied []string, err error) {
	if s.foreign == nil || s.project.PulumiOnly {
		return nil, &diag.Error{
			Cause: errors.New("settings are imported in a folder with both a Pulumi.yaml and a purlin.yaml of the same name"),
			Next:  "write purlin.yaml when the program moves to Purlin's SDK; until then Pulumi's files are used as they are",
		}
	}
	own, err := s.files.own()
	if err != nil {
		return nil, err
	}
	isNew := func(key string) bool { return own.Values[key].IsNull() }
	settings, err := s.foreign.Settings(isNew)
	err = errors.Join(err, s.foreign.CheckSettings())
	if err != nil {
		return nil, err
	}
	all := settings.Clone()
	maps.Copy(all, own.Values)
	for _, entry := range s.packages.Registry.Listed {
		all, _ = withBorrowed(entry.Settings, all)
	}
	for _, key := range all.Keys() {
		if isNew(key) {
			if err := s.store(ctx, key, all[key].SecretIf(all[key].HasSecret())); err != nil {
				return copied, err
			}
			copied = append(copied, key)
		}
	}
	// Even with nothing to copy, the stack must have a file once the foreign one is gone.
	return copied, s.files.edit((*config.File).Save)
}
