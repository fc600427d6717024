package terraform

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// settings are what the user has said about the provider blocks, of which a state holds the names alone.
type settings struct {
	// stack has the stack's settings. Only those that may be a provider's are decrypted.
	stack value.Object
	flags map[Provider]value.Object
}

func readSettings(w *workspace.Workspace, state *State, set []string) (settings, error) {
	blocks := map[string][]Provider{}
	for _, instance := range state.Instances {
		if label := instance.Provider.label(); !slices.Contains(blocks[label], instance.Provider) {
			blocks[label] = append(blocks[label], instance.Provider)
		}
	}
	flags, err := parseSet(set, blocks)
	if err != nil {
		return settings{}, err
	}
	stack, err := w.Settings.Read(func(key string) bool {
		prefix, _, _ := strings.Cut(key, ":")
		return prefix == "tofu" || len(blocks[prefix]) > 0
	})
	return settings{stack: stack, flags: flags}, err
}

func parseSet(set []string, blocks map[string][]Provider) (map[Provider]value.Object, error) {
	flags := map[Provider]value.Object{}
	for _, flag := range set {
		key, text, hasValue := strings.Cut(flag, "=")
		label, name, _ := strings.Cut(key, ":")
		if !hasValue || name == "" { // the flag is not quoted, since it may be a bare secret
			return nil, refuse("write it as in --set postgresql:host=db.internal", "a --set is not of the form PROVIDER:KEY=VALUE")
		}
		if len(blocks[label]) == 0 {
			known := slices.Sorted(maps.Keys(blocks))
			return nil, &diag.Error{
				Field: key, Cause: refuse("", "the state has no provider block %q", label), Next: "use one of " + strings.Join(known, ", "),
			}
		}
		for _, block := range blocks[label] {
			flags[block] = flags[block].With(value.Keys(name), value.String(text))
		}
	}
	return flags, nil
}

// of returns the settings that --set gives a block.
func (s settings) of(block Provider) value.Object { return s.flags[block].Clone() }

// inferred says which setting of a provider its resources repeat in an attribute of the same name.
var inferred = map[string]string{"hashicorp/google": "project", "hashicorp/google-beta": "project", "hashicorp/aws": "region"}

// infer returns the settings that a block's instances give away.
func infer(block Provider, instances []*Instance) value.Object {
	name := inferred[block.Source()]
	if text := commonest(instances, name); text != "" {
		return value.Object{name: value.String(text)}
	}
	return value.Object{}
}

// addClusterSettings passes what --set gives the default block of the provider kubernetes or helm on to the native provider.
func (b *builder) addClusterSettings() {
	for key, first := range b.natives {
		if key.pkg == schema.Kubernetes && key.provider == "" {
			for name, setting := range b.settings.flags[first.by.Provider] {
				b.Estate.Settings[schema.Kubernetes+":"+name] = setting
			}
		}
	}
}

// addGoogleSettings offers the project, region and zone that most of the state is in.
func (b *builder) addGoogleSettings(instances []*Instance) {
	google := slices.DeleteFunc(slices.Clone(instances), func(i *Instance) bool { return !i.Provider.isGoogle() || len(b.objects[i]) == 0 })
	for _, name := range []string{"project", "region", "zone"} {
		if text := commonest(google, name); text != "" {
			b.Estate.Settings["google:"+name] = value.String(text)
		}
	}
}

func (p Provider) isGoogle() bool {
	return p.Namespace == "hashicorp" && (p.Name == "google" || p.Name == "google-beta")
}

// commonest returns the text that most instances have in an attribute, or "".
func commonest(instances []*Instance, attribute string) (best string) {
	counts := map[string]int{}
	for _, instance := range instances {
		text := instance.Text(attribute)
		if text == "" || strings.Contains(text, "/") || instance.Attributes[attribute].IsSecret() {
			continue
		}
		counts[text]++
		if counts[text] > counts[best] {
			best = text
		}
	}
	return best
}
