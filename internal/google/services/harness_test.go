package services_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// step is one edit of a program, and the run that follows it. Unless the run is to
// fail, a second plan must then be empty.
type step struct {
	// Declare adds resources, each under "NAME TOKEN": "vpc compute/v1:Network".
	// In a string, ${vpc.selfLink} is an output, ${vpc.$id} an ID, and a leading
	// "secret:" marks the rest as secret.
	Declare map[string]map[string]any
	Set     map[string]any // inputs by NAME.PATH; null unsets
	Drop    []string       // resources that leave the program

	// Drift edits the cloud first, by dotted path. Its keys, like those of Holds, are
	// logical names, or the last segments of a name in the cloud: networks/vpc.
	Drift map[string]map[string]any

	// Plan lists, in any order, the steps that do something: "create vpc",
	// "update vpc mtu", "replace vpc description". A replacement names only the
	// fields that force it. Without Plan, only creations and deletions may be planned.
	Plan  []string
	Warns string // a part of a warning in the plan
	// Calls are the ends of the ids of all the writes that succeeded, in order:
	// networks.patch. They are not checked if absent.
	Calls []string
	// Holds is a part of what the emulator then has. Null means absent, a list must
	// have that length, and a string that starts with * is a suffix.
	Holds map[string]any
	Fails string // a part of the error; the program's edit is then undone
}

// TestStories runs the files of testdata. Each maps the names of stories to their
// steps. Every story ends with an import of all it has, and a destroy.
func TestStories(t *testing.T) {
	files := must(filepath.Glob(filepath.Join("testdata", "*.yaml")))(t)
	if len(files) == 0 {
		t.Fatal("there are no stories")
	}
	for _, file := range files {
		var stories map[string][]step
		if err := yaml.UnmarshalStrict(must(os.ReadFile(file))(t), &stories); err != nil {
			t.Errorf("%s: %v", file, err)
			continue
		}
		for name, steps := range stories {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				for i, s := range steps {
					w.at = fmt.Sprintf("%s, step %d", filepath.Base(file), i+1)
					w.take(s)
				}
				w.at = "import"
				w.importAll()
				w.at = "destroy"
				w.destroy()
			})
		}
	}
}

func (w *world) take(s step) {
	before := maps.Clone(w.program)
	w.edit(s)
	for name, fields := range s.Drift {
		w.check(w.cloud.Edit(w.object(name).Name, fields))
	}
	w.cloud.ClearRequests()
	shown := &plan.Plan{}
	request := engine.Request{Mode: plan.Up, Program: w.program, Consent: engine.Consent{All: true}, Show: func(p *plan.Plan) { shown = p }}
	if len(w.program) == 0 { // only a destroy empties a stack
		request.Mode = plan.Destroy
	}
	_, err := w.stack.Apply(w.t.Context(), request)
	if s.Fails == "" {
		w.check(err)
	} else if w.program = before; err == nil || !strings.Contains(err.Error(), s.Fails) {
		w.fail("got the error %v, want one with %q", err, s.Fails)
	}
	w.wantPlan(shown, s)
	if s.Calls != nil {
		w.wantCalls(s.Calls)
	}
	for name, want := range s.Holds {
		got := must(value.FromAny(w.object(name).Body))(w.t)
		if problem := lacks(nil, got, must(value.FromAny(want))(w.t)); problem != "" {
			w.fail("%s: %s", name, problem)
		}
	}
	if s.Fails == "" {
		w.wantSettled(w.stack, w.program)
	}
}

func (w *world) edit(s step) {
	for key, inputs := range s.Declare {
		name, token, _ := strings.Cut(key, " ")
		w.program[name] = declaration{token: "google-native:" + token, inputs: must(value.FromAny(inputs))(w.t).Fields()}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Set)) {
		name, field, _ := strings.Cut(key, ".")
		d := w.program[name]
		d.inputs = d.inputs.With(must(value.ParsePath(field))(w.t), must(value.FromAny(s.Set[key]))(w.t))
		w.program[name] = d
	}
	for _, name := range s.Drop {
		delete(w.program, name)
	}
}

// summary returns a line for each step of a plan that does something.
func summary(p *plan.Plan) []string {
	var lines []string
	for _, s := range p.All() {
		words := []string{string(s.Action), s.URN.Name()}
		for _, c := range s.Changes {
			if s.Action == plan.Update || s.Action == plan.Replace && c.Replace {
				words = append(words, c.Path.String())
			}
		}
		if s.Action != plan.Same {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func (w *world) wantPlan(p *plan.Plan, s step) {
	got := summary(p)
	if s.Plan == nil {
		got = slices.DeleteFunc(got, func(line string) bool {
			return s.Fails != "" || strings.HasPrefix(line, "create ") || strings.HasPrefix(line, "delete ")
		})
	}
	if !slices.Equal(got, slices.Sorted(slices.Values(s.Plan))) {
		w.fail("the plan is %q, want %q", got, s.Plan)
	}
	warnings := slices.Clone(p.Warnings)
	for _, planned := range p.All() {
		warnings = append(warnings, planned.Warnings...)
	}
	if !strings.Contains(strings.Join(warnings, "\n"), s.Warns) {
		w.fail("the warnings are %q, want one with %q", warnings, s.Warns)
	}
}

func (w *world) wantCalls(want []string) {
	var got []string
	for _, r := range w.cloud.Requests() {
		last := path.Ext(r.Method)
		if r.Verb != http.MethodGet && r.Status < 300 && last != ".wait" && last != ".getIamPolicy" {
			got = append(got, r.Method)
		}
	}
	if !slices.EqualFunc(got, want, func(id, end string) bool { return strings.HasSuffix("."+id, "."+end) }) {
		w.fail("the writes are %q, want %q", got, want)
	}
}

func (w *world) wantSettled(stack *engine.Stack, p program) {
	next, err := stack.Preview(w.t.Context(), engine.Request{Mode: plan.Up, Program: p})
	w.check(err)
	for _, s := range next.All() {
		if s.Action != plan.Same {
			w.fail("the next plan is to %s %s: %v", s.Action, s.URN.Name(), s.Changes)
		}
	}
}

// lacks describes the first part of want that got does not have.
func lacks(at value.Path, got, want value.Value) string {
	suffix, open := strings.CutPrefix(want.Text(), "*")
	var steps []value.Step
	switch {
	case want.Kind() == value.KindObject && got.Kind() == value.KindObject:
		for key := range want.Fields() {
			steps = append(steps, value.Key(key))
		}
	case want.Kind() == value.KindList && len(got.Items()) == len(want.Items()):
		for i := range want.Items() {
			steps = append(steps, value.Index(i))
		}
	case value.Equal(got, want), want.Text() != "" && got.Text() == want.Text(), open && !got.IsNull() &&
		strings.HasSuffix(got.Text(), suffix):
	case want.IsNull() && len(got.Items())+len(got.Fields()) == 0 && got.Text() == "":
	default:
		return fmt.Sprintf("%s is %s, want %s", at, got, want)
	}
	var problem string
	for _, step := range steps {
		problem = cmp.Or(problem, lacks(at.Append(step), got.At(value.Path{step}), want.At(value.Path{step})))
	}
	return problem
}

// object finds a resource in the emulator, by logical name or by the end of its name there.
func (w *world) object(name string) emulator.Object {
	if !strings.Contains(name, "/") {
		identity := w.records(w.stack)[name].Object.Identity
		name = path.Base(path.Dir(identity)) + "/" + path.Base(identity)
	}
	objects := must(w.cloud.Objects())(w.t)
	objects = slices.DeleteFunc(objects, func(o emulator.Object) bool { return !strings.HasSuffix("/"+o.Name, "/"+name) })
	if len(objects) != 1 {
		w.fail("the emulator has %d resources named %s", len(objects), name)
	}
	return objects[0]
}

// importAll checks both ways in: the inputs that an import reads make an empty plan,
// and so does the story's own program once it adopts what exists.
func (w *world) importAll() {
	imported, printed, adopting := w.newStack(), program{}, maps.Clone(w.program)
	w.check(imported.Edit(w.t.Context(), "import", true, func(e *engine.Editor) error {
		for name, record := range w.records(w.stack) {
			d := w.program[name]
			d.adopts = record.Object.ID
			adopting[name] = d
			entry, err := e.ImportEntry(d.token, name, d.adopts)
			w.check(err)
			printed.accept(entry.Put[0])
			w.check(e.Commit(entry))
		}
		return nil
	}))
	w.wantSettled(imported, printed)
	w.at = "adoption"
	w.wantSettled(w.newStack(), adopting)
}

// destroy checks that everything goes in an order that the emulator takes. What the
// service has no method to delete may stay.
func (w *world) destroy() {
	w.cloud.ClearRequests()
	_, err := w.stack.Apply(w.t.Context(), engine.Request{Mode: plan.Destroy, Program: w.program})
	w.check(err)
	for _, r := range w.cloud.Requests() {
		if r.Verb == http.MethodDelete && r.Status >= 400 && r.Status != http.StatusNotFound {
			w.fail("%s was refused with %d", r.Path, r.Status)
		}
	}
	for _, o := range must(w.cloud.Objects())(w.t) {
		softDeleted := o.Body["deleted"] == true || o.Body["state"] == "DELETE_REQUESTED"
		if !softDeleted && !slices.Contains(everlasting, o.API) {
			w.fail("%s is left", o.Name)
		}
	}
}

// everlasting lists the APIs whose resources outlive a destroy.
var everlasting = []string{"cloudkms"}
