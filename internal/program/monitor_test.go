package program

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/testdata/sample"
)

// recorder is a monitor that answers each goal with its inputs and some set outputs.
// A resource named "fails" fails, and the outputs of one named "later" are unknown.
type recorder struct {
	outputs   value.Object
	refusal   error
	onPrint   func(string)
	mu        sync.Mutex
	declared  []urn.URN
	goals     map[string]goal.Goal
	skipped   []string
	settings  []value.Object
	exports   value.Object
	printed   []string
	concealed []string
	scrubber  secrets.Scrubber // knows only what the program has asked to conceal
	use       goal.SettingUse
}

func (r *recorder) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *recorder) Stream() {}

func (r *recorder) Declare(urns []urn.URN) error {
	r.declared, r.goals = urns, map[string]goal.Goal{}
	return r.refusal
}

func (r *recorder) Register(g goal.Goal, reply func(goal.Result)) {
	r.goals[g.URN.Name()] = g
	result := goal.Result{ID: value.String("id-" + g.URN.Name()), Outputs: g.Inputs.Clone(), Failed: g.URN.Name() == "fails"}
	if g.URN.Name() == "later" {
		result.ID, result.Partial = value.Unknown(), true
	} else {
		maps.Copy(result.Outputs, r.outputs)
	}
	go reply(result)
}

func (r *recorder) Abandon(u urn.URN)           { r.skipped = append(r.skipped, u.Name()) }
func (r *recorder) Export(exports value.Object) { r.exports = exports }

func (r *recorder) Lookup(_ context.Context, _, id string, settings value.Object) (value.Object, error) {
	r.locked(func() { r.settings = append(r.settings, settings) })
	switch id {
	case "missing":
		return nil, goal.ErrNotFound
	case "forbidden":
		return nil, errors.New("permission denied")
	}
	return r.outputs, nil
}

// Invoke answers with the arguments, as an echo would.
func (r *recorder) Invoke(_ context.Context, call goal.Call) (goal.Result, error) {
	return goal.Result{Outputs: call.Arguments}, nil
}

func (r *recorder) Conceal(v value.Value) {
	r.concealed = append(r.concealed, v.Text())
	r.scrubber.Learn(v)
}

func (r *recorder) Follow(value.Value)           {}
func (r *recorder) Settings(use goal.SettingUse) { r.use = use }

func (r *recorder) Print(line string) {
	r.locked(func() { r.printed = append(r.printed, line) })
	if r.onPrint != nil {
		r.onPrint(line)
	}
}

func object(t testing.TB, tagged string) (o value.Object) {
	t.Helper()
	if err := o.UnmarshalJSON([]byte(tagged)); err != nil {
		t.Fatal(err)
	}
	return o
}

func tagged(v value.Value) string {
	data, _ := v.MarshalJSON()
	return string(data)
}

const serviceOutputs = `{"selfLink":"https://link","id":"18446744073709551615","size":"7","blob":"-_8","ratio":"0.5","port":80,
	"enabled":false,"tags":["a","b"],"labels":{"open":"o","hidden":{"$secret":"hunter2"}},"extra":{"n":[1,1.5,null]},
	"part":{"count":"2","inUse":"1","inner":{"name":"deep"},"novel":true}}`

const stackConfig = `{"count":"007","flag":"true","rate":"1.10","wait":"90s","token":{"$secret":"hunter2"},
	"zones":["a","b"],"text":"[1,2]","pool":{"size":"3","Spot":"true"},"typo":{"sise":"3"}}`

func testInfo(t testing.TB) goal.Info {
	return goal.Info{Project: "p", Stack: "dev", Config: object(t, stackConfig)}
}

func run(t testing.TB, declare func(*purlin.Context)) (*recorder, error) {
	t.Helper()
	r := &recorder{outputs: object(t, serviceOutputs)}
	err := Inline(func(ctx *purlin.Context) error { declare(ctx); return nil }).Run(t.Context(), testInfo(t), r)
	return r, r.scrubber.ScrubError(err) // as the engine does
}

func mustRun(t testing.TB, declare func(*purlin.Context)) *recorder {
	t.Helper()
	r, err := run(t, declare)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// widget leaves errors to the run, which must fail even though they are ignored here.
func widget(ctx *purlin.Context, name string, args *sample.WidgetArgs, opts ...purlin.Option) *sample.Widget {
	w, _ := sample.NewWidget(ctx, name, args, opts...)
	return w
}

func component(ctx *purlin.Context, token, name string, opts ...purlin.Option) *purlin.Component {
	c, _ := purlin.NewComponent(ctx, token, name, opts...)
	return c
}

func names(urns []urn.URN) string {
	var list []string
	for _, u := range urns {
		list = append(list, u.Name())
	}
	return strings.Join(list, " ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}
