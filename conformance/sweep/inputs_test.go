package sweep

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const role = "roles/viewer"

func member(r *schema.Resource) string { return "user:" + strings.ToLower(r.Name) + "@example.com" }

func secondMember(r *schema.Resource) string {
	return "group:" + strings.ToLower(r.Name) + "@example.com"
}

func bindings(members value.Value) value.Value {
	return value.List(value.Object{"role": value.String(role), "members": members}.Value())
}

// inputs returns the least that a program must say, and makes what that names.
func (w *world) inputs(r *schema.Resource) (value.Object, error) {
	if r.Lifecycle.IsIAM() {
		return w.grantInputs(r)
	}
	inputs := value.Object{}
	for _, f := range r.Args {
		if f.Flags.Has(schema.Required) {
			inputs[f.Name] = w.sample(f.Type, 1, 0)
		}
	}
	for _, path := range []string{r.REST.SelfPath, r.REST.CreatePath} {
		filled, err := w.fill(r, path)
		if err != nil {
			return nil, err
		}
		for i, s := range split(path) {
			name := strings.Trim(s, "{+}")
			if arg := r.Args.Find(name); isVariable(s) && arg != nil && arg.Type.Kind != schema.Int {
				inputs[name] = value.String(filled[i])
			}
		}
	}
	return w.follow(r, inputs)
}

func (w *world) grantInputs(r *schema.Resource) (value.Object, error) {
	filled, err := w.fill(r, r.REST.SelfPath)
	if err != nil {
		return nil, err
	}
	target := strings.Join(filled[afterVersion(filled):], "/")
	inputs := value.Object{r.REST.IDArg: value.String(target)}
	switch members := value.List(value.String(member(r))); r.Lifecycle {
	case schema.IAMMember:
		inputs["role"], inputs["member"] = value.String(role), value.String(member(r))
	case schema.IAMBinding:
		inputs["role"], inputs["members"] = value.String(role), members
	default:
		inputs["bindings"] = bindings(members)
	}
	return w.follow(r, inputs)
}

func isVariable(segment string) bool { return strings.HasPrefix(segment, "{") }

func split(path string) []string {
	path, _, _ = strings.Cut(path, ":")
	return strings.Split(path, "/")
}

func afterVersion(segments []string) int {
	return 1 + slices.IndexFunc(segments, func(s string) bool { return len(s) > 1 && s[0] == 'v' && s[1] >= '0' && s[1] <= '9' })
}

// fill returns a path's segments, under the nearest ancestor that a client creates.
func (w *world) fill(r *schema.Resource, path string) ([]string, error) {
	segments := split(path)
	filled := slices.Clone(segments)
	for i := len(segments) - 1; i >= 0; i-- {
		if !isVariable(segments[i]) || segments[i] == "{$id}" {
			continue
		}
		if parent := w.typeAt(r, segments[:i+1]); parent != nil {
			m, err := w.support(parent)
			if err == nil {
				filled[i] = m.Object.ID[strings.LastIndex(m.Object.ID, "/")+1:] // a read by list names only the collection
				copy(filled[:i+1], w.segments(m))
			}
			return filled, err
		}
		filled[i] = cmp.Or(ambient()[segments[max(0, i-1)]], "sample1")
	}
	return filled, nil
}

// ambient gives the ids of what exists without being created, by collection.
func ambient() map[string]string {
	return map[string]string{
		"projects": rig.Project, "locations": rig.Region, "regions": rig.Region, "zones": rig.Zone,
		"organizations": "1001", "folders": "1002", "billingAccounts": "0A0A0A-0B0B0B-0C0C0C", "customers": "C1003",
	}
}

func (w *world) typeAt(child *schema.Resource, segments []string) *schema.Resource {
	if name := segments[afterVersion(segments):]; len(name) == 2 && ambient()[name[0]] != "" {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(w.api.Resources)) {
		r := w.api.Resources[name]
		isMade := r.REST.Create != "" && r.REST.Part == nil && !r.REST.IsSingleton()
		if r != child && isMade && slices.EqualFunc(split(r.REST.SelfPath), segments, func(a, b string) bool {
			return a == b || isVariable(a) && isVariable(b)
		}) {
			return r
		}
	}
	return nil
}

func (w *world) fields(t schema.Type) schema.Fields {
	if o := w.api.Objects[t.Ref]; o != nil {
		return o.Fields
	}
	return nil
}

// sample returns one of a series of values of a type. A struct has its required fields.
func (w *world) sample(t schema.Type, variant, depth int) value.Value {
	switch t.Kind {
	case schema.Struct:
		out := value.Object{}
		for _, f := range w.fields(t) {
			if f.Flags.Has(schema.Required) && !f.Flags.Has(schema.OutputOnly|schema.Lock) && depth < 12 {
				out[f.Name] = w.sample(f.Type, variant, depth+1)
			}
		}
		return out.Value()
	case schema.List:
		return value.List(w.sample(*t.Elem, variant, depth))
	case schema.Map:
		return value.Object{"key": w.sample(*t.Elem, variant, depth)}.Value()
	case schema.Int, schema.Float:
		return value.Int(int64(variant))
	case schema.Bool:
		return value.Bool(true)
	case schema.Bytes:
		return value.String(base64.StdEncoding.EncodeToString(fmt.Append(nil, "sample", variant)))
	}
	choices := slices.DeleteFunc(slices.Clone(t.Enum), func(s string) bool { return strings.Contains(strings.ToUpper(s), "UNSPECIFIED") })
	if len(choices) > 0 {
		return value.String(choices[(variant-1)%len(choices)])
	}
	formats := map[string]string{"google-duration": "%d00s", "google-datetime": "204%d-01-01T00:00:00Z", "date-time": "204%d-01-01T00:00:00Z"}
	return value.String(fmt.Sprintf(cmp.Or(formats[t.Format], "sample%d"), variant))
}

// cookbook is recipes.yaml: by API, then by type names joined with spaces.
type cookbook map[string]map[string]recipe

// recipe is what a schema does not say of a valid resource.
type recipe struct {
	Inputs map[string]any // by path; one whose argument a version lacks is passed over
	Update map[string]any // one path and its next value
	Given  map[string]any // by URL path, the body of a POST to another API that must come first
	Gone   string         // a pattern for the read of one that is deleted, yet still there
}

func (w *world) recipe(r *schema.Resource) recipe {
	for names, found := range w.recipes[w.api.Name] {
		if slices.Contains(strings.Fields(names), r.Name) {
			return found
		}
	}
	return recipe{}
}

func (w *world) follow(r *schema.Resource, inputs value.Object) (value.Object, error) {
	for path, body := range w.recipe(r).Given {
		if err := w.post(path, body); err != nil {
			return nil, err
		}
	}
	written := w.recipe(r).Inputs
	for _, text := range slices.Sorted(maps.Keys(written)) {
		path, err := value.ParsePath(text)
		if err != nil {
			return nil, err
		}
		if r.Args.Find(path.Top()) == nil {
			continue
		}
		v, err := w.resolve(written[text])
		if err != nil {
			return nil, err
		}
		inputs = inputs.With(path, v)
	}
	return inputs, nil
}

// resolve fills in a recipe's value. In it $# is a number that is new each time,
// $Type.field is an output of a shared resource, and $$Type.field that of a new one.
func (w *world) resolve(written any) (value.Value, error) {
	v, err := value.FromAny(written)
	problems := []error{err}
	v = v.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if v.Kind() != value.KindString {
			return v, false
		}
		w.serial++
		text := strings.ReplaceAll(v.Text(), "$#", fmt.Sprint(w.serial%250))
		if reference, ok := strings.CutPrefix(text, "$"); ok {
			output, err := w.output(reference)
			problems = append(problems, err)
			return output, true
		}
		return value.String(text), true
	})
	return v, errors.Join(problems...)
}

func (w *world) output(reference string) (value.Value, error) {
	get := w.support
	if rest, fresh := strings.CutPrefix(reference, "$"); fresh {
		get, reference = w.create, rest
	}
	name, field, _ := strings.Cut(reference, ".")
	if w.api.Resources[name] == nil {
		return value.Value{}, fmt.Errorf("its recipe names %s, which this version lacks", name)
	}
	m, err := get(w.api.Resources[name])
	if err != nil {
		return value.Value{}, err
	}
	return m.Object.Outputs[field], nil
}
