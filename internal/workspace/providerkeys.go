package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

// vocabulary is how people name one provider and its settings.
type vocabulary struct {
	pkg string
	registry.Settings
}

// vocabularies returns one for each listed package whose default provider has settings.
func vocabularies(packages registry.Registry) (all []vocabulary) {
	for _, entry := range packages.Listed {
		if len(entry.Settings.Prefixes) > 0 {
			all = append(all, vocabulary{entry.Name, entry.Settings})
		}
	}
	return all
}

// fold drops case and punctuation, so that project_id and projectId are one word.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, word)
}

// isSlip reports whether typed could be a slip for word. A short word has many neighbors
// that are words themselves, as node is of zone, so less is allowed for it.
func isSlip(typed, word string) bool {
	if len(typed) > len(word)+2 {
		return false
	}
	distance := levenshtein.ComputeDistance(typed, word)
	if len(word) >= 6 {
		return distance <= 2
	}
	sorted := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	return distance <= 1 || distance == 2 && slices.Equal(sorted(typed), sorted(word))
}

func (v vocabulary) isNamed(typed string) bool {
	typed = fold(typed)
	for _, name := range v.NearMisses.Packages {
		// Other products have names as close as this to the short ones: gke, gcs, k3s.
		if typed == name || len(name) >= 6 && isSlip(typed, name) {
			return true
		}
	}
	return false
}

// settingFor returns the setting that a word seems to mean, or "".
func (v vocabulary) settingFor(typed string) string {
	whole := fold(typed)
	bare := whole
	for _, affix := range []string{"default", "current", "kube", "id", "name"} {
		bare = strings.TrimSuffix(strings.TrimPrefix(bare, affix), affix)
	}
	for _, word := range []string{whole, bare} {
		if setting := v.NearMisses.Settings[word]; setting != "" {
			return setting
		}
		for _, setting := range v.Names {
			if isSlip(word, fold(setting)) {
				return setting
			}
		}
	}
	return ""
}

// settingForVariable returns the setting that a key such as GOOGLE_PROJECT stands for, or "". Only the
// environment's own spelling counts, since a program may well have a gcp_project.
func (v vocabulary) settingForVariable(key string) string {
	for _, prefix := range v.NearMisses.Variables {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			return v.settingFor(rest)
		}
	}
	return ""
}

// meant is a provider's setting that something in a stack's settings seems to stand for.
type meant struct {
	vocabulary
	setting string
	value   value.Value
}

// meanings returns the settings that an entry seems meant as, whether or not it is spelled right.
func meanings(packages registry.Registry, key string, setting value.Value) (found []meant) {
	for _, v := range vocabularies(packages) {
		if cut := strings.IndexAny(key, ":./"); cut >= 0 && v.isNamed(key[:cut]) {
			if name := v.settingFor(strings.TrimPrefix(key[cut+1:], "config:")); name != "" {
				found = append(found, meant{v, name, setting})
			}
		}
		if name := v.settingForVariable(key); name != "" {
			found = append(found, meant{v, name, setting})
		}
		if !v.isNamed(key) {
			continue
		}
		for _, field := range setting.Fields().Keys() {
			if name := v.settingFor(field); name != "" {
				found = append(found, meant{v, name, setting.Get(field)})
			}
		}
	}
	return found
}

// MeantForProvider returns the provider's key that an entry seems meant as, or "".
func MeantForProvider(packages registry.Registry, key string, setting value.Value) string {
	if found := meanings(packages, key, setting); len(found) > 0 {
		return found[0].Prefix() + found[0].setting
	}
	return ""
}

// keyChecker refuses settings that look meant for a provider and would not reach it.
type keyChecker struct {
	settings value.Object
	packages registry.Registry
	foreign  ForeignProject // nil unless the folder has one
	// namespace starts the program's own keys in a foreign project's files.
	namespace string
	// postponed, if set, picks the keys that are judged at another time.
	postponed func(key string) bool
}

func (c keyChecker) checkAll() error {
	var problems []error
	for _, key := range c.settings.Keys() {
		problems = append(problems, c.check(key))
	}
	return errors.Join(problems...)
}

func (c keyChecker) check(key string) error {
	if c.postponed != nil && c.postponed(key) {
		return nil
	}
	if entry, name := c.packages.Owner(key); entry != nil {
		return c.checkName(vocabulary{entry.Name, entry.Settings}, key, name)
	}
	for _, m := range meanings(c.packages, key, c.settings[key]) {
		given := givenSetting(m.Settings, m.setting, c.settings)
		// Beside the provider's own key, it is the program's. Pulumi programs often read gcp:project.
		if !given.IsNull() && (c.foreign != nil || value.Identical(given, m.value)) {
			continue
		}
		proper := m.Prefix() + m.setting
		return &diag.Error{
			Field: key, Cause: fmt.Errorf("this looks meant for a provider, which reads only the key %s", proper),
			Next: fmt.Sprintf("write it as `%s: VALUE` under config; "+
				"if it is the program's own, rename it, or give %s the same value", proper, proper),
		}
	}
	return nil
}

// checkName is for a key that has the provider's own prefix. The provider would refuse
// an unknown name too, but only once the program uses it.
func (c keyChecker) checkName(v vocabulary, key, name string) error {
	if v.Check != nil {
		return v.Check(key, c.settings[key])
	}
	if v.Has(name) {
		return nil
	}
	near := v.settingFor(name)
	if c.foreign != nil {
		kept, err := c.foreign.ProviderSettings(v.pkg, value.Object{name: c.settings[key]})
		isForeign := err != nil || kept[name].IsNull() // its dialect knows the name
		if isForeign || near == "" && key == c.namespace+":"+name {
			return nil
		}
	}
	next := "use one of " + strings.Join(v.Names, ", ") + "; if it is the program's own, give it another prefix"
	if near != "" {
		next = fmt.Sprintf("did you mean %q?", v.Prefix()+near)
	}
	return &diag.Error{Field: key, Cause: errors.New("the provider has no such setting"), Next: next}
}
