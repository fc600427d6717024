package pulumi_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/adopt/pulumi"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// thereAndBack adopts the export and returns Purlin's. The trial selects only native objects, so no plugin is needed.
func (w *world) thereAndBack(native program) ([]checkpoint.Resource, error) {
	env := registry.Env{CheckHarmless: func(string) error { return errors.New("no plugin runs here") }}
	set, stack := dialects(), w.stack()
	set[dialect.Others], stack.Scrubber = &hosted.Dialect{Host: hosted.NewHost(env)}, new(secrets.Scrubber)
	source, err := pulumi.NewSource(stack, set, w.export)
	if err != nil {
		return nil, err
	}
	pipeline := adopt.Pipeline{
		Stack: stack, Command: pulumi.Command, Accept: func(*plan.Plan) error { return errRefused },
		Trial: engine.Request{Mode: plan.Up, Program: native, Selection: plan.Selection{Targets: []string{string(native[0].URN)}}},
	}
	if _, err := pipeline.Run(w.Context(), source); err != nil {
		return nil, err
	}
	return pulumi.Export(w.Context(), w.stack(), set)
}

// hostedProvider adds a provider, and returns its reference.
func (w *world) hostedProvider(pkg, name string, parent urn.URN, inputs string) string {
	r := w.add(goal.ProviderType+pkg, name, checkpoint.Header{Custom: true, ID: name, Parent: parent})
	r.Inputs = w.parse(inputs).Fields()
	r.Outputs = r.Inputs.With(value.Keys("__internal"), value.Value{})
	return r.Reference()
}

// described leaves out the ids of providers, which an export makes up.
func described(r checkpoint.Resource) string {
	r.Provider = r.Provider[:max(0, strings.LastIndex(r.Provider, "::"))]
	if strings.HasPrefix(r.URN.Type(), goal.ProviderType) {
		r.ID = ""
	}
	header, _ := json.Marshal(r.Header)
	tree := value.List(r.Inputs.Clone().Value(), r.Outputs.Clone().Value())
	return string(header) + tree.String() + string(tree.Reveal().JSON())
}

func TestHostedResourcesComeBackWhole(t *testing.T) {
	w := newWorld(t)
	root, secret := w.export[0].URN, value.String("swordfish").Secret()
	native := w.deploy("ConfigMap", "it", "pulumi-kubernetes-0000000a", "metadata: {name: it}").URN
	first := len(w.export)
	older := w.hostedProvider("shelf", "default_1_2_0", "", `{version: 1.2.0}`)
	newer := w.hostedProvider("shelf", "default_2_0_0_rc_1_https_/plugins.example/shelf", "",
		`{version: 2.0.0-rc.1, __internal: {pluginDownloadURL: "https://plugins.example/shelf", pluginChecksums: {linux-amd64: 00ff}}}`)
	east := w.hostedProvider("crate", "east", root,
		`{version: 3.0.0, region: east, __internal: {name: wrapper, version: 0.9.0, parameterization: Y3JhdGU=}}`)
	site := w.add("shelf:index:Site", "site", checkpoint.Header{Parent: root}).URN

	box := w.add("shelf:index:Box", "box", checkpoint.Header{
		Custom: true, ID: "b-2", Parent: site, Provider: newer, Dependencies: []urn.URN{native}, Protect: true, RetainOnDelete: true,
		SecretOutputs: []string{"key"}, IgnoreChanges: []string{"tags.owner"}, Timeouts: checkpoint.Timeouts{Create: 60, Delete: 90},
		InitErrors: []string{"it never became ready"},
	})
	box.Inputs = value.Object{
		"__defaults": w.parse("[name]"), "name": value.String("box-1234567"),
		"rules":  value.List(value.String("open"), value.Object{"password": secret}.Value()),
		"source": property.Tagged(property.Asset, w.parse("{hash: abc, path: index.html}").Fields()),
		"owner":  property.Tagged(property.Reference, value.Object{"urn": value.String(string(native)), "id": value.String("it")}),
	}
	box.Outputs = value.Object{"__meta": value.String(`{"schema_version":"3"}`), "key": value.String("k").Secret(), "tags": w.parse("{}")}
	for name, header := range map[string]checkpoint.Header{
		"replaced": {ID: "b-1", Provider: older, Delete: true}, "waiting": {ID: "b-3", Provider: older, PendingReplacement: true},
		"one": {ID: "none", Provider: older}, "another": {ID: "none", Provider: older},
	} {
		header.Custom, header.Parent = true, root
		w.add("shelf:index:Box", name, header).Outputs = w.parse("{size: 1}").Fields()
	}
	w.add("crate:index:Crate", "crate", checkpoint.Header{Custom: true, ID: "c", Parent: root, Provider: east})
	want := slices.Clone(w.export[first:])
	w.add("shelf:index:Box", "read", checkpoint.Header{Custom: true, ID: "theirs", Parent: root, Provider: older, External: true})

	declared := program{w.goal("ConfigMap", "it", "metadata: {name: it}")}
	exported, err := w.thereAndBack(declared)
	w.must(err)
	if !strings.Contains(strings.Join(w.notices, ""), "may plan an update of it: no plugin runs here") {
		t.Errorf("the notices are %q", w.notices)
	}
	if len(exported) != first+len(want) {
		t.Errorf("exported %d resources, want %d", len(exported), first+len(want))
	}
	for _, r := range want {
		at := slices.IndexFunc(exported, func(other checkpoint.Resource) bool { return other.URN == r.URN })
		if at < 0 {
			t.Errorf("%s is missing", r.URN)
		} else if got := described(exported[at]); got != described(r) {
			t.Errorf("got  %s\nwant %s", got, described(r))
		}
	}
}

func TestProvidersThatNameNoUsablePlugin(t *testing.T) {
	w := newWorld(t)
	sound := w.export
	for want, internal := range map[string]string{
		"pluginChecksums": "pluginChecksums: {linux-amd64: xyz}", "parameterization": `parameterization: "!"`,
		"envVarMappings": "envVarMappings: {A: B}",
	} {
		w.export = slices.Clone(sound)
		reference := w.hostedProvider("shelf", "default", "", "{__internal: {"+internal+"}}")
		w.add("shelf:index:Box", "box", checkpoint.Header{Custom: true, ID: "b", Provider: reference})
		_, err := w.thereAndBack(program{w.goal("ConfigMap", "it", "")})
		w.wantError(err, want)
		w.wantNoStack()
	}
}
