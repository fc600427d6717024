package tofuentry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// settings judges a provider's settings by the schema in the gen folder, and so starts no plugin.
// Without that schema it lets them through, and the provider judges them when it is opened.
type settings struct{ *member }

func (s settings) describe() registry.Settings {
	locators := s.rules.Locators()
	described := registry.Settings{
		Title: s.address.String(), Prefixes: s.prefixes(), Check: s.check, IsSecret: s.isSecret, Credentials: s.unmarkedSecrets,
		Locators: slices.Sorted(maps.Keys(locators)),
		Ambient:  func(env registry.Env, _ value.Object) provider.Defaults { return s.rules.Ambient(env.Getenv) },
	}
	for _, name := range described.Locators {
		if len(locators[name]) > 0 { // only then could the environment move the stack
			described.Defaults = append(described.Defaults, name)
		}
	}
	return described
}

// prefixes returns the full one, and before it the provider's bare name if that is free.
func (s settings) prefixes() []string {
	full := s.name + ":"
	if !s.added.has(s.address) || s.added.isTaken(s.address.Name) {
		return []string{full}
	}
	return []string{s.address.Name + ":", full}
}

func (s settings) check(key string, setting value.Value) error {
	cut := strings.LastIndexByte(key, ':') + 1
	prefix, name := key[:cut], key[cut:]
	if sharing := s.added.named(s.address.Name); len(sharing) > 1 && prefix != s.name+":" {
		return &diag.Error{
			Field: key, Cause: fmt.Errorf("the project has %d providers named %s", len(sharing), s.address.Name),
			Next: "write the key in full, as " + strings.Join(sharing, ":"+name+" or ") + ":" + name,
		}
	}
	if len(s.added.pins) > 0 && !s.added.has(s.address) {
		return s.notAdded(key, name)
	}
	_, described, err := s.settingsSchema()
	if err != nil {
		return nil //nolint:nilerr // see the type's comment
	}
	if field := described.Args.Find(name); field != nil {
		return checkKind(key, field.Type.Kind, setting)
	}
	return unknownSetting(prefix, name, described.Args)
}

func (s settings) notAdded(key, name string) error {
	var packages []string
	for _, address := range s.added.sorted() {
		packages = append(packages, packageOf(address))
	}
	next := fmt.Sprintf("first run `purlin add %s:TYPE`", s.name)
	if near := diag.Nearest(s.name, packages); near != "" {
		next = fmt.Sprintf("did you mean %q? If not, %s", near+":"+name, next)
	}
	return &diag.Error{Field: key, Cause: fmt.Errorf("the project has not added the provider %s", s.address), Next: next}
}

func unknownSetting(prefix, name string, fields schema.Fields) error {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	problem := &diag.Error{Field: prefix + name, Cause: errors.New("the provider has no such setting")}
	outer, _, _ := strings.Cut(name, ".")
	switch near := diag.Nearest(name, names); {
	case slices.Contains(names, outer):
		problem.Next = fmt.Sprintf("give %s whole, as JSON or in the settings file", prefix+outer)
	case near != "":
		problem.Next = fmt.Sprintf("did you mean %q?", prefix+near)
	case len(names) == 0:
		problem.Next = "remove it, since the provider has none; if it is the program's own, give it another prefix"
	default:
		const shown = 20
		problem.Next = "use one of " + strings.Join(names[:min(shown, len(names))], ", ")
		if len(names) > shown {
			problem.Next += fmt.Sprintf(" or %d more in ProviderArgs", len(names)-shown)
		}
		problem.Next += "; if it is the program's own, give it another prefix"
	}
	return problem
}

// checkKind catches, as it is set, text that the provider could never convert.
func checkKind(key string, kind schema.Kind, setting value.Value) error {
	if setting.Kind() != value.KindString || setting.HasSecret() {
		return nil
	}
	var err error
	var want string
	switch kind {
	case schema.Bool:
		_, err = strconv.ParseBool(setting.Text())
		want = "true or false"
	case schema.Int, schema.Float:
		_, err = strconv.ParseFloat(setting.Text(), 64)
		want = "a number"
	case schema.List:
		_, err = value.ParseJSON([]byte(setting.Text()))
		want = `a list in JSON, such as ["a", "b"]`
	case schema.Map, schema.Struct:
		_, err = value.ParseJSON([]byte(setting.Text()))
		want = `an object in JSON, such as {"name": "a"}`
	}
	if err != nil {
		return &diag.Error{Field: key, Cause: errors.New("the value is not of the setting's type"), Next: "give " + want}
	}
	return nil
}

// isSecret goes by the rules and the name too, since providers leave many credentials unflagged.
func (s settings) isSecret(name string, setting value.Value) bool {
	if s.rules.IsSecret(name) {
		return true
	}
	var described schema.Type
	api, resource, err := s.settingsSchema()
	if err == nil {
		if field := resource.Args.Find(name); field != nil {
			if field.Flags.Has(schema.Secret) {
				return true
			}
			described = field.Type
		}
	}
	if parsed, err := value.ParseJSON([]byte(setting.Text())); err == nil && setting.Kind() == value.KindString {
		if secrets.LooksSecret(name, setting.Text()) {
			return true
		}
		setting = parsed
	}
	return holdsSecret(api, described, name, setting)
}

// holdsSecret reports whether a value, or any part of it, is sensitive and not yet marked so.
func holdsSecret(api *schema.API, described schema.Type, name string, setting value.Value) bool {
	if setting.IsSecret() || setting.IsNull() {
		return false
	}
	if slices.ContainsFunc(setting.Items(), func(item value.Value) bool { return holdsSecret(api, described, name, item) }) {
		return true
	}
	var fields schema.Fields
	if inner := described.Innermost(); inner.Kind == schema.Struct {
		fields = api.Objects[inner.Ref].Fields
	}
	for key, part := range setting.Fields() {
		partType := described // under a map's key
		if field := fields.Find(key); field != nil {
			if field.Flags.Has(schema.Secret) && !part.IsSecret() {
				return true
			}
			partType = field.Type
		}
		if holdsSecret(api, partType, key, part) {
			return true
		}
	}
	return setting.Kind() == value.KindString && secrets.LooksSecret(name, setting.Text())
}

// unmarkedSecrets names the credentials of an explicit provider that state would otherwise hold in clear.
// Those that are marked secret are stored sealed, so that resources can be deleted after their provider is gone.
func (s settings) unmarkedSecrets(given value.Object) (names []string) {
	for _, name := range given.Keys() {
		if !given[name].IsSecret() && s.isSecret(name, given[name]) {
			names = append(names, name)
		}
	}
	return names
}
