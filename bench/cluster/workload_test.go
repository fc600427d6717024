package cluster

import "testing"

func TestUndoneWorkIsNoticed(t *testing.T) {
	w := workload{namespace: "n", count: 2}
	made := func(edit func(*configMap)) census {
		first, last := w.object(0), w.object(1)
		edit(&last)
		return census{first.Metadata.Name: first, last.Metadata.Name: last}
	}
	whole := made(func(*configMap) {})
	for name, tc := range map[string]struct {
		done step
		now  census
		ok   bool
	}{
		"all made":           {create, whole, true},
		"none made":          {create, census{}, false},
		"a key missing":      {create, made(func(c *configMap) { delete(c.Data, "key-9") }), false},
		"another name":       {create, made(func(c *configMap) { c.Metadata.Name = "other" }), false},
		"a plan that read":   {plan, whole, true},
		"a plan that wrote":  {plan, made(func(c *configMap) { c.Metadata.ResourceVersion = "2" }), false},
		"all destroyed":      {destroy, census{}, true},
		"an object survives": {destroy, census{"map-0001": w.object(1)}, false},
	} {
		if err := w.judge(tc.done, whole, tc.now); (err == nil) != tc.ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
