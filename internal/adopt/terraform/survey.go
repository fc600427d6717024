package terraform

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// Options say how to adopt a state.
type Options struct {
	Mappers []Mapper
	// Dir is the configuration's folder, which has its lock file and is where its relative paths start.
	Dir string
	// Allow names the providers that may be run, as NAMESPACE/NAME or HOST/NAMESPACE/NAME, perhaps with @VERSION.
	Allow []string
	// Skip names those whose resources stay Terraform's if they have no native type.
	Skip []string
	// Set holds settings of providers, as NAME:KEY=VALUE or NAME.ALIAS:KEY=VALUE.
	Set []string
	// Confirm asks the user whether a provider may be run. It is nil if nobody can be asked.
	Confirm func(question string) error
	// FactsOnly is as for gen.Add.
	FactsOnly bool
	// Notice is told of anything that takes time.
	Notice func(string)
}

// Survey is what a state offers for adoption.
type Survey struct {
	Estate adopt.Estate

	state *State
	// objects holds the addresses of the found objects that stand for each instance.
	objects map[*Instance][]string
	// covered holds, for an instance with none of its own, the objects that may stand for it.
	covered map[*Instance][]string
}

// NewSurvey decides what becomes of each instance, and has the hosted ones read by their providers, which it pins in the project.
func NewSurvey(ctx context.Context, w *workspace.Workspace, state *State, options Options) (*Survey, error) {
	settings, err := readSettings(w, state, options.Set)
	if err != nil {
		return nil, err
	}
	b := &builder{
		Survey:   &Survey{state: state, objects: map[*Instance][]string{}, covered: map[*Instance][]string{}},
		settings: settings, modules: newModuleNames(), natives: map[nativeKey]taken{}, explicit: map[Provider]bool{},
	}
	b.Estate = adopt.Estate{Origin: "a Terraform state", Settings: value.Object{}}
	candidates := b.leaveUnsound()
	mappings, err := mapAll(ctx, options.Mappers, candidates)
	if err != nil {
		return nil, err
	}
	var hosted []*Instance
	for _, instance := range candidates {
		if !b.addNative(instance, mappings[instance]) {
			hosted = append(hosted, instance)
		}
	}
	b.addClusterSettings()
	b.addGoogleSettings(candidates)
	if err := (hosting{w: w, options: options, builder: b}).carryAll(ctx, hosted); err != nil {
		return nil, err
	}
	b.link()
	b.Estate.Secrets = state.secrets
	for _, name := range state.Outputs.Keys() {
		if output := state.Outputs[name]; !output.IsNull() {
			b.Estate.Outputs = append(b.Estate.Outputs, adopt.Output{Name: name, Value: output})
		}
	}
	return b.Survey, nil
}

func mapAll(ctx context.Context, mappers []Mapper, instances []*Instance) (map[*Instance]Mapping, error) {
	public := slices.DeleteFunc(slices.Clone(instances), func(i *Instance) bool { return !i.Provider.isPublic() })
	all := map[*Instance]Mapping{}
	for _, mapper := range mappers {
		mappings, err := mapper.Map(ctx, public)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, mappings)
	}
	return all, nil
}

// builder fills a Survey.
type builder struct {
	*Survey
	settings settings
	modules  *moduleNames
	natives  map[nativeKey]taken
	// explicit holds the provider blocks that the estate declares.
	explicit map[Provider]bool
}

// nativeKey is equal for two mentions of one object.
type nativeKey struct{ pkg, token, id, provider string }

// taken says which instance named an object first, and under what address.
type taken struct {
	by      *Instance
	address string
}

func (b *builder) leave(instance *Instance, reason string) {
	b.Estate.LeftOut = append(b.Estate.LeftOut, adopt.LeftOut{Address: instance.Address(), Type: instance.Type, Reason: reason})
}

// leaveUnsound lists what no provider should be asked about, and returns the rest.
func (b *builder) leaveUnsound() (sound []*Instance) {
	for _, old := range b.state.Deposed {
		b.Estate.LeftOut = append(b.Estate.LeftOut, adopt.LeftOut{
			Address: old.deposedAddress(), Type: old.Type,
			Reason: "it is deposed: a replacement has yet to delete it; apply with Terraform, which does",
		})
	}
	for _, instance := range b.state.Instances {
		switch {
		case instance.isBuiltIn():
			b.Estate.LeftOut = append(b.Estate.LeftOut, adopt.LeftOut{
				Address: instance.Address(), Type: instance.Type, Harmless: true,
				Reason: "it exists in Terraform's state only; its values are written out where they are used, and provisioners are not adopted",
			})
		case instance.Tainted:
			b.leave(instance, "it is tainted, so it may be half made; apply with Terraform to replace it, or untaint it, and run this again")
		case instance.stored.flat:
			b.leave(instance, "it is still in the form of Terraform 0.11; run `terraform apply -refresh-only`, and run this again")
		default:
			sound = append(sound, instance)
		}
	}
	return sound
}

func (i *Instance) deposedAddress() string {
	return fmt.Sprintf("%s (deposed object %s)", i.Address(), i.DeposedKey)
}

func (i *Instance) isBuiltIn() bool {
	return i.Provider.Host == builtInHost && i.Provider.Namespace == "builtin"
}

// addNative reports whether the mapping settles what becomes of the instance.
func (b *builder) addNative(instance *Instance, mapping Mapping) bool {
	if mapping.Leave {
		b.leave(instance, mapping.Note)
		return true
	}
	if mapping.Note != "" {
		b.Estate.Warnings = append(b.Estate.Warnings, instance.Address()+": "+mapping.Note)
	}
	if mapping.Covered {
		b.covered[instance] = nil // until link
	}
	for n, native := range mapping.Objects {
		found := b.found(instance)
		if len(mapping.Objects) > 1 {
			found.Address += fmt.Sprintf(" (%d of %d)", n+1, len(mapping.Objects))
		}
		if native.Suffix != "" {
			found.Name += "-" + native.Suffix
		}
		found.Token, found.ID, found.Chart = native.Token, native.ID, native.Chart
		found.Inputs, found.Secrets, found.Sensitive = native.Inputs, native.Secrets, instance.Attributes
		found.Omit, found.Protect, found.Retain = native.Omit, native.Protect, native.Retain
		found.Outputs, found.Private = native.Issued, lifecycle.IssuedPrivate(native.Issued)
		b.addOnce(instance, found)
	}
	return mapping.Covered || len(mapping.Objects) > 0
}

func packageOf(found adopt.Found) string {
	if found.Chart != nil {
		return schema.Kubernetes
	}
	return goal.PackageOf(found.Token)
}

// addOnce adds a native object, unless another instance has named it.
func (b *builder) addOnce(instance *Instance, found adopt.Found) {
	pkg := packageOf(found)
	if given := b.settings.of(instance.Provider); !instance.Provider.isDefault() && len(given) > 0 && pkg == schema.Kubernetes {
		found.Provider = b.declare(instance.Provider, pkg, given)
	}
	if pkg == schema.Kubernetes && !b.settings.namesCluster(instance.Provider) {
		found.Check = checkUID(instance)
	}
	key := nativeKey{pkg, found.Token, found.ID, found.Provider}
	if found.Chart != nil {
		key.id = found.Chart.Namespace + "/" + found.Chart.Release
	}
	first, isRepeated := b.natives[key]
	switch {
	case !isRepeated:
		b.natives[key] = taken{instance, found.Address}
		b.add(instance, found)
	case pkg == schema.Kubernetes && first.by.Provider != instance.Provider: // an id does not say which cluster
		b.leave(instance, fmt.Sprintf("it has the name of %s, but another provider block; say which cluster each block is for, "+
			"as in --set %s, and run this again", first.address, diag.ShellWord(instance.Provider.label()+":context=NAME")))
	default:
		b.objects[instance] = append(b.objects[instance], first.address)
	}
}

// found returns what native and hosted objects have in common.
func (b *builder) found(instance *Instance) adopt.Found {
	return adopt.Found{Address: instance.Address(), Name: keyed(instance.Name, instance.Key), Module: b.modules.of(instance.Module)}
}

func (b *builder) add(instance *Instance, found adopt.Found) {
	b.Estate.Objects = append(b.Estate.Objects, found)
	b.objects[instance] = append(b.objects[instance], found.Address)
}

// declare adds an explicit provider for a block, once, and returns its name.
func (b *builder) declare(block Provider, pkg string, given value.Object) string {
	name := strings.ReplaceAll(block.label(), ".", "-")
	if !b.explicit[block] {
		b.explicit[block] = true
		b.Estate.Providers = append(b.Estate.Providers, adopt.Provider{Name: name, Package: pkg, Settings: given})
	}
	return name
}

// reason puts a problem and its next step on one line.
func reason(err error) string {
	return causes(err) + "; " + cmp.Or(diag.Next(diag.Split(err)[0]), "mend that, and run this again")
}

func causes(err error) string {
	var texts []string
	for _, problem := range diag.Split(err) {
		parts := diag.Parts(problem)
		text := strings.Join(strings.Fields(parts.Cause.Error()), " ")
		if parts.Field != "" {
			text = parts.Field + ": " + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}
