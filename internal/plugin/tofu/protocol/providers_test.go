package protocol_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// object fills in what the JSON leaves out with nulls, and with empty blocks.
func object(t *testing.T, schema *protocol.Schema, text string) cty.Value {
	t.Helper()
	values := must(ctyjson.Unmarshal([]byte(text), schema.Block.Type()))(t).AsValueMap()
	for name, nested := range schema.Block.Blocks {
		empty := map[protocol.Nesting]string{
			protocol.NestingSingle: "null", protocol.NestingList: "[]", protocol.NestingSet: "[]",
			protocol.NestingMap: "{}", protocol.NestingGroup: "{}",
		}[nested.Nesting]
		if values[name].IsNull() {
			values[name] = must(ctyjson.Unmarshal([]byte(empty), nested.BlockType()))(t)
		}
	}
	return cty.ObjectVal(values)
}

func start(t *testing.T, p tofutest.Provider) (*protocol.Client, *protocol.Catalog) {
	options := plugin.Options{Name: p.Name, Path: tofutest.Binary(t, p), Dir: t.TempDir(), Handshake: plugin.OpenTofu(p.Name)}
	process := must(plugin.Start(t.Context(), options))(t)
	t.Cleanup(func() { _ = process.Close() })
	client := must(protocol.New(process, process.Protocol()))(t)
	// Every test works from a catalog that has been stored.
	return client, must(protocol.ParseCatalog(must(client.Catalog(t.Context()))(t).Encode()))(t)
}

func startLab(t *testing.T) (*protocol.Client, *protocol.Catalog, *tofutest.World) {
	client, catalog := start(t, tofutest.Lab)
	world, settings := tofutest.NewWorld(t), must(catalog.Settings())(t)
	config := object(t, settings, string(must(json.Marshal(map[string]string{"dir": world.Dir}))(t)))
	must(client.ValidateSettings(t.Context(), settings, config))(t)
	must(client.Configure(t.Context(), settings, config))(t)
	return client, catalog, world
}

func create(t *testing.T, client *protocol.Client, schema *protocol.Schema, text string) (protocol.Result, error) {
	t.Helper()
	config := object(t, schema, text)
	must(client.ValidateResource(t.Context(), schema, config))(t)
	planned := must(client.Plan(t.Context(), schema, protocol.Change{Config: config, Next: protocol.Object{State: config}}))(t)
	if planned.State.GetAttr("id").IsKnown() {
		t.Error("the plan knows the id")
	}
	return client.Apply(t.Context(), schema, protocol.Change{Config: config, Next: planned.Object})
}

func TestProtocol5(t *testing.T) {
	client, catalog := start(t, tofutest.Random)
	settings, schema := must(catalog.Settings())(t), must(catalog.Resource("random_password"))(t)
	must(client.ValidateSettings(t.Context(), settings, cty.EmptyObjectVal))(t)
	must(client.Configure(t.Context(), settings, cty.EmptyObjectVal))(t)
	if catalog.Protocol != 5 || schema.Version != 3 || !schema.Block.Attributes["result"].Sensitive {
		t.Errorf("protocol %d, schema %+v", catalog.Protocol, schema)
	}
	names := must(client.Metadata(t.Context()))(t).Resources
	if slices.Sort(names); !slices.Equal(names, catalog.Resources()) {
		t.Errorf("the metadata has %v, and the catalog %v", names, catalog.Resources())
	}
	made := must(create(t, client, schema, `{"length": 7}`))(t)
	if got := made.State.GetAttr("result").AsString(); len(got) != 7 {
		t.Errorf("got %q", got)
	}
	if err := client.Stop(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestSchemaOfProtocol6(t *testing.T) {
	_, catalog := start(t, tofutest.Lab)
	var thing protocol.Schema
	if err := json.Unmarshal(must(json.Marshal(must(catalog.Resource("lab_thing"))(t)))(t), &thing); err != nil {
		t.Fatal(err)
	}
	attributes, blocks := thing.Block.Attributes, thing.Block.Blocks
	small := catalog.Only([]string{"lab_note", "lab_none"}, nil)
	_, missing := small.Resource("lab_thing")
	for claim, holds := range map[string]bool{
		"capabilities": catalog.Capabilities == protocol.Capabilities{PlanDestroy: true, SchemaOptional: true},
		"write-only":   attributes["secret_wo"].WriteOnly && !attributes["password"].WriteOnly,
		"deprecated":   attributes["color"].Deprecated,
		"description":  attributes["name"].Description == "A change replaces the thing.",
		"nested":       attributes["owner"].Nested.Block.Attributes["pin"].Sensitive,
		"nested set":   attributes["peers"].ValueType().IsSetType(),
		"max items":    blocks["network"].MaxItems == 1,
		"map block":    blocks["volume"].BlockType().IsMapType(),
		"group":        blocks["policy"].Nesting == protocol.NestingGroup,
		"identity":     must(small.Resource("lab_note"))(t).Identity.Attributes["name"].RequiredForImport,
		"only":         errors.Is(missing, protocol.ErrNoSuchType) && len(small.Resources()) == 1,
	} {
		if !holds {
			t.Errorf("wrong: %s", claim)
		}
	}
}

func TestLifeOfAnObject(t *testing.T) {
	client, catalog, world := startLab(t)
	ctx, schema := t.Context(), must(catalog.Resource("lab_thing"))(t)
	made := must(create(t, client, schema, `{"name": "a", "size": 9007199254740993, "secret_wo": "hush",
		"member": [{"user": "u"}], "owner": {"email": "e"}, "payload": {"type": ["object", {"k": "bool"}], "value": {"k": true}}}`))(t)
	id := made.State.GetAttr("id").AsString()
	if world.Objects()[id]["secret_wo"] != "hush" || !made.State.GetAttr("secret_wo").IsNull() {
		t.Errorf("the write-only value must reach the object, and not the state: %v", world.Objects())
	}

	stored := protocol.Stored{Version: 1, JSON: must(ctyjson.Marshal(made.State, schema.Block.Type()))(t)}
	if upgraded, _, err := client.UpgradeState(ctx, schema, stored); err != nil || !upgraded.RawEquals(made.State) {
		t.Errorf("upgraded to %#v, %v", upgraded, err)
	}
	old := protocol.Stored{JSON: []byte(`{"id": "x", "revision": "r3"}`)}
	if upgraded, _, err := client.UpgradeState(ctx, schema, old); err != nil || !upgraded.GetAttr("revision").RawEquals(cty.NumberIntVal(3)) {
		t.Errorf("upgraded to %#v, %v", upgraded, err)
	}
	sketch := must(client.Import(ctx, schema, id, cty.NilVal))(t).Objects[0]
	if read := must(client.Read(ctx, schema, sketch))(t); !read.State.RawEquals(made.State) {
		t.Errorf("imported %#v", read.State)
	}
	source := must(catalog.DataSource("lab_thing"))(t)
	query := object(t, source, `{"name": "a"}`)
	must(client.ValidateDataSource(ctx, source, query))(t)
	if found := must(client.ReadDataSource(ctx, source, query))(t); found.State.GetAttr("id").AsString() != id {
		t.Errorf("found %#v", found.State)
	}

	renamed := object(t, schema, `{"name": "b"}`)
	plan := must(client.Plan(ctx, schema, protocol.Change{Prior: made.Object, Config: renamed, Next: protocol.Object{State: renamed}}))(t)
	if len(plan.RequiresReplace) != 1 || protocol.FormatPath(plan.RequiresReplace[0]) != "name" {
		t.Errorf("replaced for %#v", plan.RequiresReplace)
	}
	plan = must(client.Plan(ctx, schema, protocol.Change{Prior: made.Object}))(t)
	must(client.Apply(ctx, schema, protocol.Change{Prior: made.Object, Next: plan.Object}))(t)
	if read := must(client.Read(ctx, schema, made.Object))(t); !read.State.IsNull() {
		t.Errorf("still there: %#v", read.State)
	}
}

func TestIdentity(t *testing.T) {
	client, catalog, _ := startLab(t)
	schema := must(catalog.Resource("lab_note"))(t)
	made := must(create(t, client, schema, `{"name": "n"}`))(t)
	identity, _, err := client.UpgradeIdentity(t.Context(), schema, protocol.Stored{JSON: []byte(`{"name": "n"}`)})
	if err != nil || !identity.RawEquals(made.Identity) {
		t.Fatalf("got %#v, %v, want %#v", identity, err, made.Identity)
	}
	if sketch := must(client.Import(t.Context(), schema, "", identity))(t).Objects[0]; sketch.State.GetAttr("id").AsString() != "n" {
		t.Errorf("imported %#v", sketch.State)
	}
}

func TestApplyKeepsWhatItCanOfAFailure(t *testing.T) {
	client, catalog, world := startLab(t)
	schema := must(catalog.Resource("lab_ticket"))(t)
	for fault, want := range map[tofutest.Fault]struct {
		state, nonsense, reported bool
		warnings                  int
	}{
		tofutest.Warn:     {state: true, warnings: 1},
		tofutest.Fail:     {reported: true},
		tofutest.Partial:  {reported: true, state: true},
		tofutest.Unknown:  {nonsense: true, state: true},
		tofutest.Nonsense: {nonsense: true},
	} {
		world.Break("create", fault)
		result, err := create(t, client, schema, `{"name": "a"}`)
		problems, reported := errors.AsType[protocol.Errors](err)
		if reported != want.reported || errors.Is(err, protocol.ErrNonsense) != want.nonsense {
			t.Errorf("%s: got %v", fault, err)
		}
		if result.State.IsNull() == want.state || !result.State.IsWhollyKnown() || len(result.Warnings) != want.warnings {
			t.Errorf("%s: got %#v", fault, result)
		}
		if fault == tofutest.Fail && protocol.FormatPath(problems[0].Path) != "name" {
			t.Errorf("the error is at %#v", problems[0].Path)
		}
	}
}

func TestUnknownSettingsDeferARead(t *testing.T) {
	client, catalog := start(t, tofutest.Lab)
	client.AllowDeferral = true
	settings, schema := must(catalog.Settings())(t), must(catalog.Resource("lab_note"))(t)
	config := object(t, settings, `{}`).AsValueMap()
	config["dir"] = cty.UnknownVal(cty.String)
	must(client.Configure(t.Context(), settings, cty.ObjectVal(config)))(t)
	if !must(client.Read(t.Context(), schema, protocol.Object{State: object(t, schema, `{"id": "n", "name": "n"}`)}))(t).Deferred {
		t.Error("the read was not deferred")
	}
}
