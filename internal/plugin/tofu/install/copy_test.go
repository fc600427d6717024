package install

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/pinfile"
)

func TestCopyPinKeepsWhatIsThere(t *testing.T) {
	project := func(versions map[string]string) string {
		dir, known := t.TempDir(), &lock{Format: lockFormat}
		for source, version := range versions {
			known.put(pin{Source: source, Version: version, Hashes: platforms{"linux_amd64": {"zh:" + strings.Repeat("0", 64)}}})
		}
		if err := pinfile.Write(filepath.Join(dir, LockFile), known); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	from := project(map[string]string{"a/new": "1.0.0", "a/both": "1.0.0", "a/unused": "1.0.0"})
	to := project(map[string]string{"a/both": "2.0.0"})
	for name, want := range map[string]int{"new": 0, "both": 1, "unpinned": 0} {
		if warnings, err := CopyPin(from, to, Address{"a", name}); err != nil || len(warnings) != want {
			t.Errorf("%s: got %v, %v", name, warnings, err)
		}
	}
	got, err := Pinned(to)
	if want := (map[Address]string{{"a", "new"}: "1.0.0", {"a", "both"}: "2.0.0"}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
