package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// sharesKey reports whether a key may be a native package's or a plugin's, as gcp:project and google:project may.
// Such a key is judged only once the native package turns out to be used.
func (s *Settings) sharesKey(entry *registry.Entry, key string) bool {
	if !s.project.PulumiOnly || s.packages.Plugins.Entry == nil || entry.Settings.PulumiPrefix == "" {
		return false
	}
	_, isOwn := entry.Settings.Name(key)
	return strings.HasPrefix(key, entry.Settings.PulumiPrefix) || isOwn && !strings.HasPrefix(key, entry.Name+":")
}

func (s *Settings) isShared(key string) bool {
	for _, entry := range s.packages.Registry.Listed {
		if s.sharesKey(entry, key) {
			return true
		}
	}
	return false
}

// withSharedChecked returns a factory that first judges the keys which its package shares.
func (s *Settings) withSharedChecked(pkg string, factory provider.Factory) provider.Factory {
	entry := s.packages.Registry.Find(pkg)
	if entry == nil || !s.isShared(entry.Settings.PulumiPrefix) {
		return factory
	}
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		if err := s.checkShared(entry); err != nil {
			return nil, err
		}
		return factory(ctx, config)
	}
}

func (s *Settings) checkShared(entry *registry.Entry) error {
	settings, err := s.Read(revealNone)
	if err != nil {
		return err
	}
	settings, borrowed := withBorrowed(entry.Settings, settings)
	if len(borrowed) > 0 && s.files.sandboxDir == "" {
		err = checkBorrowed(entry.Settings, settings, borrowed, entry.Settings.Ambient(s.packages.Env(entry), nil))
	}
	checker := s.keyChecker(settings)
	checker.postponed = func(key string) bool { return !s.sharesKey(entry, key) }
	return errors.Join(err, checker.checkAll())
}
