package pulumi

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Plugins fits registry.Registry.
func Plugins(env registry.Env) registry.Plugins {
	host := NewHost(env)
	return registry.Plugins{Entry: host.entry, Examine: host.examine, Dialect: &Dialect{Host: host}}
}

func (h *Host) entry(name string) *registry.Entry {
	if name == "" || strings.ContainsAny(name, `:/\`) {
		return nil
	}
	loaded, rulesErr := tofurules.ForPulumi(h.env.Project.Files(), name)
	r, locators := rules{loaded}, loaded.Locators()
	settings := registry.Settings{
		Title: name, Prefixes: []string{name + ":"}, Credentials: r.unmarkedCredentials, Locators: slices.Sorted(maps.Keys(locators)),
		Ambient: func(env registry.Env, _ value.Object) provider.Defaults { return loaded.Ambient(env.Getenv) },
	}
	if project, _ := h.project(); project != nil && project.Name == name {
		settings.Prefixes = []string{"", name + ":"} // a stack's settings leave the project's name off its keys
	}
	settings.Defaults = slices.DeleteFunc(slices.Clone(settings.Locators), func(key string) bool { return len(locators[key]) == 0 })
	var open provider.Factory = func(_ context.Context, config provider.Config) (provider.Provider, error) {
		return h.open(r, config), nil
	}
	return &registry.Entry{
		Name: name, Settings: settings, Sandbox: registry.Sandbox{Declared: true},
		New: func(registry.Env) (provider.Factory, error) {
			return open, errors.Join(h.env.CheckHarmless(name), rulesErr)
		},
	}
}

// rules are what Purlin and the project know of a package.
type rules struct{ tofurules.Rules }

func (r rules) holdsData(token string) bool {
	parts := strings.Split(token, ":")
	if len(parts) == 3 {
		module, file, _ := strings.Cut(parts[1], "/")
		if !strings.EqualFold(file, parts[2]) { // then it is more than the name again
			module += file
		}
		parts[1] = strings.TrimPrefix(module, "index")
	}
	holds, _ := r.HoldsData(tofurules.Fold(strings.Join(parts, "")))
	return holds
}

// isCredential goes by the rules and the looks, since many credentials come unmarked.
func (r rules) isCredential(name string, setting value.Value) bool {
	if r.IsSecret(name) || secrets.LooksSecret(name, setting.Text()) {
		return true
	}
	if parsed, err := value.ParseJSON([]byte(setting.Text())); err == nil && setting.Kind() == value.KindString {
		setting = parsed
	}
	for key, part := range setting.Fields() {
		if r.isCredential(key, part) {
			return true
		}
	}
	return slices.ContainsFunc(setting.Items(), func(item value.Value) bool { return r.isCredential(name, item) })
}

// unmarkedCredentials names those of an explicit provider that state would otherwise hold in clear.
func (r rules) unmarkedCredentials(given value.Object) []string {
	return slices.DeleteFunc(given.Keys(), func(name string) bool { return given[name].IsSecret() || !r.isCredential(name, given[name]) })
}

// Dialect is that of every hosted package. There is nothing to translate, since records are in Pulumi's form.
type Dialect struct{ Host *Host }

// Settings implements dialect.Dialect.
func (*Dialect) Settings(settings value.Object) (value.Object, error) {
	return dialect.WithoutPlugin(settings), nil
}

// Goal implements dialect.Dialect.
func (*Dialect) Goal(g goal.Goal, _ value.Object) (goal.Goal, error) { return g, nil }

// Result implements dialect.Dialect.
func (*Dialect) Result(_ goal.Goal, result goal.Result) goal.Result { return result }

// Invoke implements dialect.Dialect. A plugin's functions go through the engine, which has its process.
func (*Dialect) Invoke(context.Context, dialect.Invocation) (value.Object, error) {
	return nil, errors.ErrUnsupported
}

// Adopt implements dialect.Dialect, for a plugin of any version. Record takes a particular one.
func (*Dialect) Adopt(_ context.Context, r dialect.Resource, _ value.Object, _ provider.Provider) (provider.Object, error) {
	return Record(Package{Name: urn.PackageOf(r.URN.Type())}, r), nil
}

// Export implements dialect.Dialect.
func (*Dialect) Export(u urn.URN, object provider.Object) (dialect.Resource, error) {
	return Resource(u, object), nil
}
