package helm

import (
	"slices"
	"strings"
	"testing"
)

func TestCopyPinsKeepsWhatIsThere(t *testing.T) {
	project := func(charts ...pin) string {
		dir := t.TempDir()
		if err := (pins{Format: pinFormat, Charts: charts}).write(dir); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	pinned := func(name, version string) pin {
		return pin{Chart: "https://charts.example/" + name, Version: version, Digest: "sha256:" + strings.Repeat("0", 64)}
	}
	from, to := project(pinned("both", "1.0.0"), pinned("new", "1.0.0"), pinned("unused", "1.0.0")), project(pinned("both", "2.0.0"))
	for name, want := range map[string]int{"new": 0, "both": 1, "local": 0} {
		if warnings, err := CopyPins(from, to, name, "1.0.0"); err != nil || len(warnings) != want {
			t.Errorf("%s: got %v, %v", name, warnings, err)
		}
	}
	got, err := readPins(to)
	if want := []pin{pinned("both", "2.0.0"), pinned("new", "1.0.0")}; err != nil || !slices.Equal(got.Charts, want) {
		t.Errorf("got %v, %v; want %v", got.Charts, err, want)
	}
}
