package conda

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocateInstallsOnlyWhereAllowed(t *testing.T) {
	bin := t.TempDir()
	installer := "#!/bin/sh\n/bin/mkdir -p \"$5/bin\" && /bin/cp \"$0\" \"$5/bin/tool\""
	if err := os.WriteFile(filepath.Join(bin, "micromamba"), []byte(installer), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	tool, forbidden := Program{Name: "tool", Package: "tool=1"}, WithInstalls(t.Context(), false)
	if _, err := tool.Locate(forbidden, LocateOptions{}); err == nil || !strings.Contains(err.Error(), "put tool on the PATH") {
		t.Fatalf("got %v", err)
	}
	installed, err := tool.Locate(WithInstalls(WithInstalls(t.Context(), true), false), LocateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if found, err := tool.Locate(forbidden, LocateOptions{}); err != nil || found != installed {
		t.Errorf("got %s, %v; want %s", found, err, installed)
	}
}
