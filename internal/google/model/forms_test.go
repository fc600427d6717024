package model

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestForms(t *testing.T) {
	samePorts := func(a, b string) bool { return portRange(a) == portRange(b) }
	smaller := func(a, b string) bool { return shrinks(value.Change{Old: value.String(a), New: value.String(b)}) }
	for i, tc := range []struct {
		holds func(a, b string) bool
		a, b  string
		want  bool
	}{
		{isSizeOf, "/20", "10.0.0.0/20", true},
		{isSizeOf, "/20", "10.0.0.0/14", false},
		{isSizeOf, "/20", "files/20", false},
		{samePorts, "80", "80-80", true},
		{samePorts, "80", "80-81", false},
		{sameDuration, "600s", "600.000s", true},
		{sameDuration, "soon", "0s", false},
		{smaller, "100", "20", true},
		{smaller, "20", "100", false},
		{smaller, "10.0.1.0/24", "10.0.0.0/20", false},
		{smaller, "10.0.0.0/20", "10.0.0.0/24", true},
		{smaller, "10.0.0.0/24", "10.8.0.0/20", true},
	} {
		if got := tc.holds(tc.a, tc.b); got != tc.want {
			t.Errorf("row %d: %q and %q give %t", i, tc.a, tc.b, got)
		}
	}
}
