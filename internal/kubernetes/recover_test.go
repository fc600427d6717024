package kubernetes_test

import (
	"fmt"
	"testing"
)

// TestRecover breaks the connection at each write of a resource's life in turn, both
// before and after the server has had it, until a life passes untouched.
func TestRecover(t *testing.T) {
	for name, life := range lives() {
		for _, late := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,late=%t", name, late), func(t *testing.T) {
				w, at := newWorld(t), 1
				for liveThroughACut(w, life, at, late) {
					at++
				}
				if at <= 3 {
					t.Errorf("only %d writes were cut", at-1)
				}
			})
		}
	}
}

// life is a resource's inputs in turn, each with the data that results.
type life struct {
	token, before, after string // the data, or nothing if there is no object
	steps                []step
}

type step struct{ annotation, data, want string }

func lives() map[string]life {
	const theirs, forced = `{a: "0", b: "0"}`, `pulumi.com/patchForce: "true"`
	return map[string]life{
		"object": {"core/v1:ConfigMap", "", "", []step{{forced, `{a: "1", b: "1"}`, `{a: "1", b: "1"}`}, {forced, `{a: "2"}`, `{a: "2"}`}}},
		"patch": {configMapPatch, theirs, theirs,
			[]step{{forced, `{a: "1", b: "1"}`, `{a: "1", b: "1"}`}, {forced, `{a: "2"}`, `{a: "2", b: "0"}`}}},
		"removal": {configMapPatch, theirs, theirs, []step{
			{`purlin/remove: '["data.a"]'`, `{c: "1"}`, `{b: "0", c: "1"}`}, {`purlin/remove: '["data.b"]'`, `{c: "1"}`, `{a: "0", c: "1"}`},
		}},
		"maker": {configMapPatch, "", "null", []step{
			{`purlin/createIfMissing: "true"`, `{a: "1"}`, `{a: "1"}`}, {`purlin/createIfMissing: "true"`, `{a: "2"}`, `{a: "2"}`},
		}},
	}
}

func liveThroughACut(w *world, life life, at int, late bool) (wasCut bool) {
	name := fmt.Sprint("c", at)
	path, r := configMaps+"/"+name, w.resource(life.token, name)
	if life.before != "" {
		w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: `+name+`}, data: `+life.before+`}`)
	}
	before := w.get(path)
	settle := func(err error) {
		if isFailure(err) {
			w.Fatalf("write %d: a lost request was taken for a refusal: %v", at, err)
		}
		if err != nil {
			wasCut = true
			r.recover()
			r.recover() // as if the first had been cut short before its result was stored
		}
	}
	w.cut(at, late)
	for _, step := range life.steps {
		inputs := `{metadata: {name: ` + name + `, annotations: {` + step.annotation + `}}, data: ` + step.data + `}`
		settle(r.write(r.diff(inputs)))
		w.want(w.get(path).Get("data"), step.want)
		r.wantPlan(inputs, "")
	}
	if settle(r.destroy()); r.state != nil {
		w.Fatalf("write %d: the resource outlived its deletion", at)
	}
	if life.after == life.before {
		w.wantRestored(path, before)
	} else if left := w.get(path); left.IsNull() || left.Get("data").String() != life.after {
		w.Fatalf("write %d: the patch left %s", at, left)
	}
	return wasCut
}
