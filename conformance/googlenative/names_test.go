package googlenative

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// tally counts what maps, and keeps what does not.
type tally struct {
	total  int
	misses []string
}

func (c *tally) add(subject, miss string) {
	if c.total++; miss != "" {
		c.misses = append(c.misses, subject+": "+miss)
	}
}

// report fails if the share that maps, in percent, is under the floor.
func (c *tally) report(t *testing.T, name string, floor float64) {
	share := 100 * float64(c.total-len(c.misses)) / float64(max(1, c.total))
	t.Logf("%s: %d of %d map (%.2f%%)", name, c.total-len(c.misses), c.total, share)
	for _, miss := range c.misses {
		t.Log("miss in", name, miss)
	}
	if share < floor {
		t.Errorf("under %.1f%% of %s map", floor, name)
	}
}

type tallies struct {
	resources, inputs, outputs, functions tally
	// unfilled counts each IAM type's etag and version. Any grant changes them, so state keeps neither.
	unfilled int
}

func TestTheSDKsPropertiesMap(t *testing.T) {
	d := googlenative.New(google.Options{Schemas: catalog.Source(), Getenv: func(string) string { return "" }})
	dirs, _ := filepath.Glob(filepath.Join(sdkDir(t), "*", "*"))
	var all tallies
	for _, dir := range dirs {
		sdk := parsePackage(t, dir)
		for _, token := range sdk.resources {
			if api, resource, err := catalog.Source().Resource(token); err == nil && resource.Lifecycle != schema.ReadOnly {
				c := comparison{dialect: d, sdk: sdk, api: api, resource: resource, urn: urn.New("s", "p", "", token, "r"), all: &all}
				c.run()
			}
		}
		for _, token := range sdk.functions {
			if _, _, err := catalog.Source().Resource(strings.Replace(token, ":get", ":", 1)); err == nil {
				all.functions.add(token, tryFunction(t.Context(), d, sdk, token))
			}
		}
	}
	t.Logf("left empty, and not counted: %d etags and versions of IAM types", all.unfilled)
	all.resources.report(t, "resources", 89)
	all.inputs.report(t, "inputs", 99)
	all.outputs.report(t, "outputs", 99)
	all.functions.report(t, "functions", 97.5)
}

// tryFunction calls a get with its required arguments, each of which must reach the id.
func tryFunction(ctx context.Context, d dialect.Dialect, sdk sdkPackage, token string) (miss string) {
	name := token[strings.LastIndex(token, ":get")+len(":get"):]
	args, id := value.Object{}, ""
	for arg, goType := range sdk.named("Lookup"+name+"Args", "Get"+name+"Args") {
		if goType == "string" || arg == "project" {
			args[arg] = value.String("x-" + strings.TrimSuffix(arg, "Id") + "-x")
		}
	}
	lookup := func(_ context.Context, _, asked string) (value.Object, error) {
		id = asked
		return value.Object{}, nil
	}
	if _, err := d.Invoke(ctx, dialect.Invocation{Token: token, Args: args, Lookup: lookup}); err != nil {
		return strings.ReplaceAll(err.Error(), "\n", " ")
	}
	for arg, v := range args {
		if !strings.Contains(id, v.Text()) {
			return fmt.Sprintf("%s is not in the id %s", arg, id)
		}
	}
	return ""
}

// comparison holds one resource type of the SDK against ours, through the dialect.
type comparison struct {
	dialect  dialect.Dialect
	sdk      sdkPackage
	api      *schema.API
	resource *schema.Resource
	urn      urn.URN
	all      *tallies
	seen     map[string]bool // the SDK's structs
}

// place is where a struct lies in each side's tree.
type place struct{ sdk, ours value.Path }

func (c *comparison) run() {
	name, before := c.resource.Name, len(c.all.inputs.misses)+len(c.all.outputs.misses)
	read := c.api.Objects[c.resource.Object].Fields
	c.seen = map[string]bool{}
	c.inputs(place{}, c.sdk.named(strings.ToLower(name[:1])+name[1:]+"Args"), c.resource.Args)
	c.outputs(place{}, c.sdk.named(name), slices.Concat(read, c.resource.Args))
	miss := ""
	if n := len(c.all.inputs.misses) + len(c.all.outputs.misses) - before; n > 0 {
		miss = fmt.Sprint(n, " properties")
	}
	c.all.resources.add(c.urn.Type(), miss)
}

// nest returns a tree that has leaf at path, making lists as well as objects.
func nest(path value.Path, leaf value.Value) value.Value {
	for _, step := range slices.Backward(path) {
		if key, ok := step.Key(); ok {
			leaf = value.Object{key: leaf}.Value()
		} else {
			leaf = value.List(leaf)
		}
	}
	return leaf
}

func (c *comparison) inputs(at place, theirs map[string]string, ours schema.Fields) {
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		path, sample := at.sdk.Append(value.Key(name)), value.String("sample")
		if name == "parent" { // it may be taken apart
			sample = value.Unknown()
		}
		g, err := c.dialect.Goal(goal.Goal{URN: c.urn, Kind: goal.Managed, Inputs: nest(path, sample).Fields()}, nil)
		keys, miss := g.Inputs.At(at.ours).Fields().Keys(), ""
		switch {
		case err != nil:
			miss = "refused"
		case len(keys) == 0 && len(at.sdk) == 0: // an output or plumbing, which is dropped
		case len(keys) == 0 || ours.Find(keys[0]) == nil:
			miss = "no such field"
		default:
			miss = c.descend(place{path, at.ours.Append(value.Key(keys[0]))}, theirs[name], ours.Find(keys[0]).Type, true)
		}
		c.all.inputs.add(c.urn.Type()+" "+path.String(), miss)
	}
}

func (c *comparison) outputs(at place, theirs map[string]string, ours schema.Fields) {
	sample := value.Object{}
	for _, f := range ours {
		sample[f.Name] = value.String(f.Name)
	}
	answer := c.dialect.Result(goal.Goal{URN: c.urn}, goal.Result{Outputs: nest(at.ours, sample.Value()).Fields()}).Outputs
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		path, miss := at.sdk.Append(value.Key(name)), "no such field"
		if c.resource.Lifecycle.IsIAM() && len(at.sdk) == 0 && answer[name].IsNull() && (name == "etag" || name == "version") {
			c.all.unfilled++
			continue
		}
		if f := ours.Find(answer.At(path).Text()); f != nil {
			miss = c.descend(place{path, at.ours.Append(value.Key(f.Name))}, theirs[name], f.Type, false)
		}
		c.all.outputs.add(c.urn.Type()+" "+path.String(), miss)
	}
}

// descend compares a Go type with ours, and goes on into a struct the first time that it is met.
func (c *comparison) descend(at place, goType string, t schema.Type, input bool) (miss string) {
	if goType = strings.TrimPrefix(goType, "*"); !input && len(at.sdk) == 1 {
		goType = plainType(goType)
	}
	inner, isList := strings.CutPrefix(goType, "[]")
	entry, isMap := strings.CutPrefix(goType, "map[string]")
	structure, isStruct := c.sdk.structs[goType]
	switch {
	case takesAnything(goType, t, input):
	case isList && t.Kind == schema.List:
		return c.descend(place{at.sdk.Append(value.Index(0)), at.ours.Append(value.Index(0))}, inner, *t.Elem, input)
	case isMap && t.Kind == schema.Map && entry == "string":
		return c.entries(at, *t.Elem, input)
	case isStruct && t.Kind == schema.Struct && !c.seen[goType]:
		c.seen[goType] = true
		compare := c.outputs
		if input {
			compare = c.inputs
		}
		compare(at, structure, c.api.Objects[t.Ref].Fields)
	case (isStruct || goType == "iam.Condition") && t.Kind == schema.Struct:
	case isList || isMap || isStruct || !fits(goType, t, input):
		return fmt.Sprintf("the SDK has %s and Purlin %s", goType, t.Kind)
	}
	return ""
}

// takesAnything reports whether the side that receives a value accepts every type.
func takesAnything(goType string, t schema.Type, input bool) bool {
	return goType == "interface{}" || input && t.Kind == schema.Any
}

// entries tries a map, whose values the SDK takes for strings whatever they are.
func (c *comparison) entries(at place, elem schema.Type, input bool) (miss string) {
	key := value.Key("IP_keyId") // a name that would be changed if it were a field's
	ours := map[schema.Kind]value.Value{
		schema.Struct: value.Object{}.Value(), schema.List: value.List(), schema.Bool: value.Bool(true),
	}[elem.Kind]
	if !input {
		sample := nest(at.ours.Append(key), value.Object{"a": value.Int(1)}.Value())
		got := c.dialect.Result(goal.Goal{URN: c.urn}, goal.Result{Outputs: sample.Fields()}).Outputs.At(at.sdk.Append(key))
		if got.Kind() != value.KindString && !fits("string", elem, false) {
			return "a map's value is no string"
		}
	} else if !ours.IsNull() {
		sample := nest(at.sdk.Append(key), value.String(string(ours.JSON())))
		g, _ := c.dialect.Goal(goal.Goal{URN: c.urn, Kind: goal.Managed, Inputs: sample.Fields()}, nil)
		if !value.Equal(g.Inputs.At(at.ours.Append(key)), ours) {
			return "a map's value stays a string"
		}
	}
	return ""
}

// plainType turns a resource's pulumi.StringPtrOutput into string, and its XArrayOutput into []X.
func plainType(goType string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(goType, "Output"), "Ptr")
	if inner, ok := strings.CutSuffix(name, "Array"); ok {
		return "[]" + plainType(inner+"Output")
	}
	if inner, ok := strings.CutSuffix(name, "Map"); ok && strings.HasPrefix(name, "pulumi.") {
		return "map[string]" + plainType(inner+"Output")
	}
	if name == "pulumi." || name == "pulumi.Any" {
		return "interface{}"
	}
	if builtin, ok := strings.CutPrefix(name, "pulumi."); ok {
		return strings.ToLower(builtin)
	}
	return name
}

// fits reports whether values of one type are values of the other. A named Go type is an enum.
func fits(goType string, t schema.Type, input bool) bool {
	isText := t.Kind == schema.String || t.Kind == schema.Bytes || t.Kind == schema.Int && strings.HasSuffix(t.Format, "int64")
	switch goType {
	case "bool":
		return t.Kind == schema.Bool
	case "int":
		return t.Kind == schema.Int && (input || !isText) || input && t.Kind == schema.Float
	case "float64":
		return t.Kind == schema.Float || t.Kind == schema.Int && !isText
	case "pulumi.AssetOrArchive":
		return t.Kind == schema.Bytes
	}
	return isText
}
