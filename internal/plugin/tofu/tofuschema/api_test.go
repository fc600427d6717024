package tofuschema

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/schema"
)

// oneBlock is a provider whose settings, resource and data source all have the same content.
type oneBlock struct{ block *protocol.Block }

func (oneBlock) Resources() []string                           { return []string{"demo_box"} }
func (oneBlock) DataSources() []string                         { return []string{"demo_box"} }
func (o oneBlock) Settings() (*protocol.Schema, error)         { return &protocol.Schema{Block: o.block}, nil }
func (o oneBlock) Resource(string) (*protocol.Schema, error)   { return o.Settings() }
func (o oneBlock) DataSource(string) (*protocol.Schema, error) { return o.Settings() }

type (
	attributes = map[string]*protocol.Attribute
	blocks     = map[string]*protocol.Nested
)

func convert(t *testing.T, block *protocol.Block) *schema.API {
	t.Helper()
	api, err := API("acme", "demo", "1.0.0", oneBlock{block})
	if err == nil {
		err = api.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func TestTypesAndFlags(t *testing.T) {
	inner := &protocol.Block{Attributes: attributes{"on": {Type: cty.Bool, Optional: true}}}
	api := convert(t, &protocol.Block{
		Attributes: attributes{
			"id":    {Type: cty.String, Optional: true, Computed: true},
			"key":   {Type: cty.String, Required: true, Sensitive: true, WriteOnly: true},
			"pairs": {Type: cty.Set(cty.Object(map[string]cty.Type{"a": cty.Number})), Computed: true},
			"size":  {Type: cty.Number, Optional: true, Computed: true},
			"tuple": {Type: cty.Tuple([]cty.Type{cty.String}), Optional: true},
		},
		Blocks: blocks{
			"many": {Nesting: protocol.NestingList, MaxItems: 2, Block: inner},
			"one":  {Nesting: protocol.NestingSet, MinItems: 1, MaxItems: 1, Block: inner},
		},
	})
	object := func(name string) *schema.Type { return &schema.Type{Kind: schema.Struct, Ref: name} }
	want := schema.Fields{
		{Name: "id", Type: schema.Type{Kind: schema.String}, Flags: schema.OutputOnly},
		{Name: "key", Type: schema.Type{Kind: schema.String}, Flags: schema.Required | schema.Secret | schema.WriteOnly},
		{Name: "many", Type: schema.Type{Kind: schema.List, Elem: object("Box.many"), Block: true}},
		{Name: "one", Type: schema.Type{Kind: schema.Struct, Ref: "Box.one", Block: true}, Flags: schema.Required},
		{Name: "pairs", Type: schema.Type{Kind: schema.List, Elem: object("Box.pairs"), Set: true}, Flags: schema.OutputOnly},
		{Name: "size", Type: schema.Type{Kind: schema.Float, Format: schema.Decimal}, Flags: schema.Computed},
		{Name: "tuple", Type: schema.Type{Kind: schema.Any}},
	}
	if diff := cmp.Diff(want, api.Fields("Box")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if args := api.Resources["Box"].Args; len(args) != 5 || args.Find("id") != nil {
		t.Errorf("the resource's arguments are %v", args)
	}
	if api.Resources["LookupBox"].Args.Find("id") == nil {
		t.Error("a data source cannot be asked by id")
	}
}

func TestIdenticalBlocksAreShared(t *testing.T) {
	leaf := func(t cty.Type) *protocol.Nested {
		return &protocol.Nested{Nesting: protocol.NestingSingle, Block: &protocol.Block{Attributes: attributes{"v": {Type: t, Optional: true}}}}
	}
	holding := func(inner blocks) *protocol.Nested {
		return &protocol.Nested{Nesting: protocol.NestingList, Block: &protocol.Block{Blocks: inner}}
	}
	api := convert(t, &protocol.Block{Blocks: blocks{
		"and":   holding(blocks{"match": leaf(cty.String)}),
		"match": leaf(cty.String),
		"or":    holding(blocks{"match": leaf(cty.Bool)}),
	}})
	reached := map[string]bool{}
	api.Reach(api.Fields("Box"), 0, reached)
	if got, want := slices.Sorted(maps.Keys(reached)), []string{"Box.and", "Box.match", "Box.or", "Box.or.match"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	// There are 2^40 paths through this one.
	deep := leaf(cty.String)
	for range 40 {
		deep = holding(blocks{"and": deep, "or": deep})
	}
	if objects := len(convert(t, deep.Block).Objects); objects != 3*81 {
		t.Errorf("got %d objects", objects)
	}
}
