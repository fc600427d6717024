package kubernetes_test

import (
	"fmt"
	"testing"
)

// TestRecover breaks the connection at each write of a resource's life in turn, both
// before and after the server has had it, until a life passes untouched.
func TestRecover(t *testing.T) {
	for _, patch := range []bool{false, true} {
		for _, late := range []bool{false, true} {
			t.Run(fmt.Sprintf("patch=%t,late=%t", patch, late), func(t *testing.T) {
				w, at := newWorld(t), 1
				for liveThroughACut(w, patch, at, late) {
					at++
				}
				if at <= 3 {
					t.Errorf("only %d writes were cut", at-1)
				}
			})
		}
	}
}

func liveThroughACut(w *world, patch bool, at int, late bool) (wasCut bool) {
	name := fmt.Sprint("c", at)
	path, r := configMaps+"/"+name, w.resource("core/v1:ConfigMap", name)
	steps := [][2]string{{`{a: "1", b: "1"}`, `{a: "1", b: "1"}`}, {`{a: "2"}`, `{a: "2"}`}}
	if patch {
		w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: `+name+`}, data: {a: "0", b: "0"}}`)
		r, steps[1][1] = w.resource(configMapPatch, name), `{a: "2", b: "0"}`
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
	for _, step := range steps {
		inputs := `{metadata: {name: ` + name + `, ` + force + `}, data: ` + step[0] + `}`
		settle(r.write(r.diff(inputs)))
		w.want(w.get(path).Get("data"), step[1])
		r.wantPlan(inputs, "")
	}
	if settle(r.destroy()); r.state != nil {
		w.Fatalf("write %d: the resource outlived its deletion", at)
	}
	w.wantRestored(path, before)
	return wasCut
}
