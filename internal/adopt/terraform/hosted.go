package terraform

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// carriedAtOnce bounds the calls to one provider.
const carriedAtOnce = 32

// hosting carries over the instances that stay on their own providers.
type hosting struct {
	w       *workspace.Workspace
	options Options
	builder *builder
}

// groupBy keeps the order of the instances, and of the groups' first members.
func groupBy[K comparable](instances []*Instance, key func(*Instance) K) (groups [][]*Instance) {
	index := map[K]int{}
	for _, instance := range instances {
		i, known := index[key(instance)]
		if !known {
			i, index[key(instance)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], instance)
	}
	return groups
}

func (h hosting) carryAll(ctx context.Context, instances []*Instance) error {
	if err := h.builder.settings.checkUsed(instances); err != nil {
		return err
	}
	var sources []*source
	for _, group := range groupBy(instances, func(i *Instance) string { return i.Provider.fullSource() }) {
		if _, skipped := group[0].Provider.named(h.options.Skip); !skipped {
			sources = append(sources, &source{Provider: group[0].Provider, instances: group})
			continue
		}
		for _, instance := range group {
			h.builder.leave(instance, "it has no native type, and --skip-provider names its provider")
		}
	}
	if len(sources) == 0 {
		return nil
	}
	pinned, err := install.Pinned(h.w.Project.Dir)
	if err != nil {
		return err
	}
	if err := agree(sources, pinned, h.options, os.Getenv); err != nil {
		return err
	}
	var problems []error // so that one run names all the settings that are missing
	for _, s := range sources {
		problems = append(problems, h.carrySource(ctx, s))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return h.addTypes(ctx)
}

// addTypes generates the types of the objects that were carried over.
func (h hosting) addTypes(ctx context.Context) error {
	request := adopt.NewCode(h.w, h.options.FactsOnly).Types()
	for _, found := range h.builder.Estate.Objects {
		if strings.HasPrefix(found.Token, tofuschema.Package+":") && !slices.Contains(request.Types, found.Token) {
			request.Types = append(request.Types, found.Token)
		}
	}
	if len(request.Types) == 0 {
		return nil
	}
	_, err := gen.Add(ctx, request)
	return err
}

func (h hosting) carrySource(ctx context.Context, s *source) error {
	entry := h.w.Packages.Registry.Find(tofuschema.Package + ":" + s.Source())
	if entry == nil {
		return refuse("add --skip-provider "+s.fullSource(), "%s is not the address of a provider that can be hosted", s.fullSource())
	}
	factory, err := entry.New(h.w.Packages.Env(entry)) // a sandbox refuses here, before anything is fetched
	if err != nil {
		return err
	}
	api, err := h.pin(ctx, s)
	if err != nil {
		return err
	}
	var problems []error
	for _, instances := range groupBy(s.instances, func(i *Instance) Provider { return i.Provider }) {
		b := &block{hosting: h, Provider: instances[0].Provider, instances: instances, entry: entry, api: api}
		problems = append(problems, b.carry(ctx, factory))
	}
	return errors.Join(problems...)
}

// pin installs a provider for the project, and returns its types.
func (h hosting) pin(ctx context.Context, s *source) (*schema.API, error) {
	request := registry.FetchRequest{Project: registry.Project{Dir: h.w.Project.Dir}, Source: s.Source(), Notice: h.options.Notice}
	if s.version != "" {
		request.Source += "@" + s.version
	}
	fetched, err := h.w.Packages.Registry.Types(tofuschema.Package).Fetch(ctx, request)
	if err != nil {
		problem := diag.Parts(err)
		if strings.Contains(problem.Next, "`purlin add ") {
			problem.Next = fmt.Sprintf("to use another version, add --allow-provider %s@VERSION", s.fullSource())
		}
		return nil, &problem
	}
	return fetched.API, fetched.Pin(ctx)
}

// block is one provider block, with the instances that it is to host.
type block struct {
	hosting
	Provider
	instances []*Instance
	entry     *registry.Entry
	api       *schema.API
}

// carried is what became of one instance. It has neither an object nor an error if the object is gone.
type carried struct {
	token  string
	object *provider.Object
	err    error
}

func (b *block) carry(ctx context.Context, open provider.Factory) (err error) {
	stored, added := b.settings()
	all := added.Clone()
	maps.Copy(all, stored)
	for _, name := range b.builder.settings.flags[b.Provider].Keys() {
		if !value.Equal(all[name], added[name]) {
			return refuse("change it with `purlin config set`, or leave the --set out", "the stack has another value for %s:%s", b.label(), name)
		}
	}
	opened, err := open(ctx, provider.Config{Settings: all, ReadOnly: true})
	if err != nil {
		return b.needsSettings(err)
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	carrier, ok := opened.(tofu.Carrier)
	if !ok {
		return fmt.Errorf("the provider %s cannot take over a state; this is a bug in Purlin", b.Source())
	}
	if err := carrier.Configure(ctx); err != nil {
		return b.needsSettings(err)
	}
	results := b.carryEach(ctx, carrier)
	if err := ctx.Err(); err != nil {
		return err
	}
	// Many providers first use their settings in a read.
	if !slices.ContainsFunc(results, func(c carried) bool { return !errors.Is(c.err, tofu.ErrUnread) }) {
		return b.needsSettings(fmt.Errorf("%s: %w", b.instances[0].Address(), results[0].err))
	}
	b.record(results, added)
	return nil
}

func (b *block) fields() schema.Fields { return b.api.Resources[schema.ProviderName].Args }

// isExplicit reports whether the program is to declare the provider. Blocks that can have no settings are all alike.
func (b *block) isExplicit() bool { return !b.isDefault() && len(b.fields()) > 0 }

// settings returns those that the stack has for the block, and those that the adoption adds.
func (b *block) settings() (stored, added value.Object) {
	if !b.isExplicit() {
		prefixes := []string{b.entry.Name + ":"}
		if owner, _ := b.w.Packages.Registry.Owner(b.Name + ":key"); owner == nil || owner.Name == b.entry.Name {
			prefixes = append(prefixes, b.Name+":")
		}
		stored = goal.Settings(b.builder.settings.stack, prefixes)
	} else {
		stored = value.Object{}
	}
	added = infer(b.Provider, b.instances)
	if b.isExplicit() {
		maps.Copy(added, goal.Settings(b.builder.settings.stack, []string{b.label() + ":"}))
	}
	maps.Copy(added, b.builder.settings.flags[b.Provider])
	for name, setting := range added {
		field := b.fields().Find(name)
		isSensitive := field != nil && field.Flags.Has(schema.Secret)
		added[name] = setting.SecretIf(isSensitive || b.entry.Settings.IsSecret(name, setting))
	}
	return stored, added
}

// needsSettings words a failure that the block's settings may mend.
func (b *block) needsSettings(err error) error {
	if len(b.fields()) == 0 {
		return err
	}
	var required, optional []string
	for _, field := range b.fields() {
		if field.Flags.Has(schema.Required) {
			required = append(required, field.Name)
		} else if !strings.HasSuffix(field.Name, "_custom_endpoint") {
			optional = append(optional, field.Name)
		}
	}
	const shown = 30
	flags := "--set " + diag.ShellWord(b.label()+":KEY=VALUE")
	if len(required) > 0 {
		flags = ""
		for _, name := range required {
			flags += "--set " + diag.ShellWord(b.label()+":"+name+"=VALUE") + " "
		}
	}
	keys := slices.Concat(required, optional)
	return refuse(
		fmt.Sprintf("a state holds no provider settings, so run this again with %s (its keys: %s), or with the provider's own variables set; "+
			"--skip-provider %s leaves its resources to Terraform",
			strings.TrimSpace(flags), strings.Join(keys[:min(len(keys), shown)], ", "), b.fullSource()),
		"the provider block %s does not work: %s", b.label(), causes(err))
}

func (b *block) carryEach(ctx context.Context, carrier tofu.Carrier) []carried {
	results := make([]carried, len(b.instances))
	tokens := map[string]string{}
	var group errgroup.Group
	group.SetLimit(carriedAtOnce)
	for i, instance := range b.instances {
		if _, known := tokens[instance.Type]; !known {
			tokens[instance.Type] = b.tokenOf(instance.Type)
		}
		result := &results[i]
		if result.token = tokens[instance.Type]; result.token == "" {
			result.err = refuse("name the version that Terraform uses, as in --allow-provider "+b.fullSource()+"@VERSION",
				"version %s of the provider %s has no such type", b.api.Revision, b.Source())
			continue
		}
		u := urn.New(b.w.Stack.Name, b.w.Stack.Project, "", result.token, keyed(instance.Name, instance.Key))
		group.Go(func() error {
			stored := instance.stored
			result.object, result.err = carrier.Carry(ctx, u, tofu.Foreign{
				State:    protocol.Stored{Version: stored.schemaVersion, JSON: relocate(instance, b.options.Dir, b.w.Project.Dir)},
				Identity: protocol.Stored{Version: stored.identityVersion, JSON: stored.identity},
				Private:  stored.private, Marked: instance.Attributes,
			})
			return nil
		})
	}
	_ = group.Wait() // each result has its own error
	return results
}

func (b *block) tokenOf(typeName string) string {
	r := gen.HostedWord{Type: typeName}.Find(b.api)
	if r == nil || !r.Lifecycle.IsResource() || r.Hosted.Name != typeName {
		return ""
	}
	return b.api.Token(r.Name)
}

// record adds the objects to the estate, and with the first of them the block's settings.
func (b *block) record(results []carried, settings value.Object) {
	estate := b.builder
	for i, result := range results {
		instance := b.instances[i]
		switch {
		case result.err != nil:
			estate.leave(instance, reason(result.err))
			continue
		case result.object == nil:
			estate.leave(instance, whyGone(instance))
			continue
		}
		found := estate.found(instance)
		found.Token, found.ID, found.Object = result.token, result.object.ID, result.object
		if b.isExplicit() {
			found.Provider = estate.declare(b.Provider, b.entry.Name, settings)
		} else {
			for name, setting := range settings {
				estate.Estate.Settings[b.entry.Name+":"+name] = setting
			}
		}
		estate.add(instance, found)
	}
}

func whyGone(instance *Instance) string {
	if isLocalFile(instance) {
		return "its file is gone or has other content; if the state is not in the configuration's folder, give that with --configuration"
	}
	return "it is gone: its provider does not find it; if it does exist, check the provider's settings"
}
