package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// vocabulary is how people name one provider and its settings.
type vocabulary struct {
	pkg, prefix string
	// names are as fold returns them.
	names, settings []string
	synonyms        map[string]string
	// knows reports whether the provider takes a setting of that name.
	knows func(setting string) bool
}

func vocabularies() []vocabulary {
	return []vocabulary{{
		pkg: schema.Google, prefix: "google:", settings: google.SettingNames(),
		names:    []string{"google", "googlenative", "gcp", "gcpnative", "gcloud", "googlecloud", "googlebeta", "gce"},
		synonyms: map[string]string{"location": "region", "impersonate": "impersonateServiceAccount", "billingproject": "quotaProject"},
		knows:    func(setting string) bool { return slices.Contains(google.SettingNames(), setting) },
	}, {
		pkg: schema.Kubernetes, prefix: "kubernetes:", settings: []string{"kubeconfig", "context", "cluster", "namespace"},
		names:    []string{"kubernetes", "k8s", "kube", "kubectl", "kubeconfig"},
		synonyms: map[string]string{"ns": "namespace", "config": "kubeconfig", "configpath": "kubeconfig", "configcontext": "context"},
		knows:    kubernetes.HasSetting,
	}}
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
	for _, name := range v.names {
		// Other products have names as close as this to the short ones: gke, gcs, k3s.
		if typed == name || len(name) >= 6 && isSlip(typed, name) {
			return true
		}
	}
	return slices.Contains([]string{"gpc", "cgp"}, typed) && v.pkg == schema.Google
}

// settingFor returns the setting that a word seems to mean, or "".
func (v vocabulary) settingFor(typed string) string {
	whole := fold(typed)
	bare := whole
	for _, affix := range []string{"default", "current", "kube", "id", "name"} {
		bare = strings.TrimSuffix(strings.TrimPrefix(bare, affix), affix)
	}
	for _, word := range []string{whole, bare} {
		if setting := v.synonyms[word]; setting != "" {
			return setting
		}
		for _, setting := range v.settings {
			if isSlip(word, fold(setting)) {
				return setting
			}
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
func meanings(key string, setting value.Value) (found []meant) {
	for _, v := range vocabularies() {
		if cut := strings.IndexAny(key, ":./"); cut >= 0 && v.isNamed(key[:cut]) {
			if name := v.settingFor(strings.TrimPrefix(key[cut+1:], "config:")); name != "" {
				found = append(found, meant{v, name, setting})
			}
		}
		// GOOGLE_PROJECT is the environment's word. A program may well have its own gcp_project.
		if rest, ok := strings.CutPrefix(key, "GOOGLE_"); ok && v.pkg == schema.Google {
			if name := v.settingFor(strings.TrimPrefix(rest, "CLOUD_")); name != "" {
				found = append(found, meant{v, name, setting})
			}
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

// given returns the setting as the provider gets it, or null.
func (m meant) given(settings value.Object) (given value.Value) {
	for _, prefix := range schema.ConfigPrefixes(m.pkg) {
		if setting := settings[prefix+m.setting]; !setting.IsNull() {
			given = setting
		}
	}
	return given
}

// MeantForProvider returns the provider's key that an entry seems meant as, or "".
func MeantForProvider(key string, setting value.Value) string {
	if found := meanings(key, setting); len(found) > 0 {
		return found[0].prefix + found[0].setting
	}
	return ""
}

// keyChecker refuses settings that look meant for a provider and would not reach it.
type keyChecker struct {
	settings value.Object
	guest    Guest // nil unless the folder has one
	// namespace starts the program's own keys in a guest's files.
	namespace string
}

func (c keyChecker) checkAll() error {
	var problems []error
	for _, key := range c.settings.Keys() {
		problems = append(problems, c.check(key))
	}
	return errors.Join(problems...)
}

func (c keyChecker) check(key string) error {
	for _, v := range vocabularies() {
		for _, prefix := range schema.ConfigPrefixes(v.pkg) {
			if name, ok := strings.CutPrefix(key, prefix); ok {
				return c.checkName(v, key, name)
			}
		}
	}
	for _, m := range meanings(key, c.settings[key]) {
		given := m.given(c.settings)
		// Beside the provider's own key, it is the program's. Pulumi programs often read gcp:project.
		if !given.IsNull() && (c.guest != nil || value.Identical(given, m.value)) {
			continue
		}
		proper := m.prefix + m.setting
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
	if v.knows(name) {
		return nil
	}
	near := v.settingFor(name)
	if c.guest != nil {
		kept, err := c.guest.ProviderSettings(v.pkg, value.Object{name: c.settings[key]})
		isGuests := err != nil || kept[name].IsNull() // its dialect knows the name
		if isGuests || near == "" && key == c.namespace+":"+name {
			return nil
		}
	}
	next := "use one of " + strings.Join(v.settings, ", ") + "; if it is the program's own, give it another prefix"
	if near != "" {
		next = fmt.Sprintf("did you mean %q?", v.prefix+near)
	}
	return &diag.Error{Field: key, Cause: errors.New("the provider has no such setting"), Next: next}
}

// classicKeys are those of Pulumi's other Google provider that a guest's default provider takes as its own.
var classicKeys = []string{"project", "region", "zone"}

// withClassicKeys returns a guest's settings with gcp:project and its like given to the
// Google provider, where that has no such setting.
func withClassicKeys(settings value.Object) (used value.Object, borrowed []string) {
	used = settings.Clone()
	for _, name := range classicKeys {
		classic := settings["gcp:"+name]
		own := meant{vocabulary: vocabulary{pkg: schema.Google}, setting: name}.given(settings)
		if own.IsNull() && !classic.IsZero() {
			used[schema.Google+":"+name], borrowed = classic, append(borrowed, name)
		}
	}
	return used, borrowed
}

// checkBorrowed refuses to take a classic key that the environment contradicts. Pulumi would have
// followed the environment, so nothing says which of the two the stack's resources are in.
func checkBorrowed(settings value.Object, borrowed []string, ambient map[string]string) error {
	for _, name := range borrowed {
		key := "gcp:" + name
		if classic := settings[key]; ambient[name] != "" && !classic.HasSecret() && ambient[name] != classic.Text() {
			return &diag.Error{
				Field: key, Cause: fmt.Errorf("it is %q, and the environment gives the Google provider %q", classic.Text(), ambient[name]),
				Next: fmt.Sprintf("say which is meant with `purlin config set %s:%s VALUE`", schema.Google, name),
			}
		}
	}
	return nil
}

// checkPrefixes refuses one setting under both of Google's prefixes with two values, since one would be passed over.
func checkPrefixes(settings value.Object) error {
	for _, name := range google.SettingNames() {
		short, long := settings["google:"+name], settings[schema.Google+":"+name]
		if short.IsNull() || long.IsNull() || short.HasSecret() && long.HasSecret() || short.Text() == long.Text() {
			continue
		}
		return &diag.Error{Field: schema.Google + ":" + name,
			Cause: fmt.Errorf("it is the same setting as google:%s, which has another value", name),
			Next:  "remove one of them with `purlin config rm`"}
	}
	return nil
}
