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
	// flags holds what --set gives each block, but for the settings of the native Kubernetes provider, which cluster holds.
	flags, cluster map[Provider]value.Object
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
	s := settings{stack: stack, flags: flags, cluster: map[Provider]value.Object{}}
	if entry := w.Packages.Registry.Find(schema.Kubernetes); entry != nil {
		s.takeOutCluster(entry.Settings.Names)
	}
	return s, err
}

// takeOutCluster parts the settings of a block whose resources may be both native and hosted.
func (s settings) takeOutCluster(nativeNames []string) {
	for block, given := range s.flags {
		for _, name := range nativeNames {
			if slices.Contains([]string{"kubernetes", "helm", "kubectl"}, block.Name) && !given[name].IsNull() {
				s.cluster[block] = s.cluster[block].With(value.Keys(name), given[name])
				delete(given, name)
			}
		}
	}
}

// checkUsed fails for a --set that would do nothing, since no resource of its block is hosted.
func (s settings) checkUsed(hosted []*Instance) error {
	for block, given := range s.flags {
		given = given.Clone()
		if block.isGoogle() && block.isDefault() {
			maps.DeleteFunc(given, func(name string, _ value.Value) bool { return slices.Contains(googlePlaces, name) })
		}
		if len(given) > 0 && !slices.ContainsFunc(hosted, func(i *Instance) bool { return i.Provider.label() == block.label() }) {
			return refuse("leave it out; a native provider takes the stack's settings, and --set can give a cluster's context or kubeconfig",
				"--set %s:%s would do nothing, since none of that block's resources stays on its provider", block.label(), given.Keys()[0])
		}
	}
	return nil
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

// of returns the settings that --set gives the native provider of a block.
func (s settings) of(block Provider) value.Object { return s.cluster[block].Clone() }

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
			for name, setting := range b.settings.cluster[first.by.Provider] {
				b.Estate.Settings[schema.Kubernetes+":"+name] = setting
			}
		}
	}
}

// googlePlaces are the settings that the native and the hosted provider for Google share.
var googlePlaces = []string{"project", "region", "zone"}

// addGoogleSettings offers the project, region and zone that --set gives, or else those that most of the state is in.
func (b *builder) addGoogleSettings(instances []*Instance) {
	google := slices.DeleteFunc(slices.Clone(instances), func(i *Instance) bool { return !i.Provider.isGoogle() || len(b.objects[i]) == 0 })
	for _, name := range googlePlaces {
		if text := commonest(google, name); text != "" {
			b.Estate.Settings["google:"+name] = value.String(text)
		}
		for block, given := range b.settings.flags {
			if block.isGoogle() && block.isDefault() && !given[name].IsNull() {
				b.Estate.Settings["google:"+name] = given[name]
			}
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
