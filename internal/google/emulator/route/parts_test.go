package route

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
)

// A misspelled method would be a rule that never applies.
func TestEachPartMethodExists(t *testing.T) {
	x, err := NewIndex(nil)
	if err != nil {
		t.Fatal(err)
	}
	parts, err := rules.Parts()
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for module, e := range x.byModule {
		for key := range parts[e.Name] {
			api, err := x.Load(module)
			if err != nil {
				t.Fatal(err)
			}
			found[e.Name+"."+key] = found[e.Name+"."+key] || api.Route(key) != nil
		}
	}
	for name, methods := range parts {
		for key := range methods {
			if !found[name+"."+key] {
				t.Errorf("parts.yaml: no version of %s has %s", name, key)
			}
		}
	}
}

func TestAVirtualGetIsNotServed(t *testing.T) {
	x, err := NewIndex(nil)
	if err != nil {
		t.Fatal(err)
	}
	const hold = "/cloudresourcemanager.googleapis.com/v3/tagValues/1/tagHolds/2"
	if _, err := x.Find("DELETE", hold, ""); err != nil {
		t.Error(err)
	}
	if m, err := x.Find("GET", hold, ""); err == nil {
		t.Errorf("it is served by %s", m.ID())
	}
}
