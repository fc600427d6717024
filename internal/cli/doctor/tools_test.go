package doctor

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheToolsInUseAreChecked(t *testing.T) {
	dir, bin := newProject(t), t.TempDir()
	const source = "package main\n\nfunc main() { kube.NewChart() }\n"
	must(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o600))
	must(t, os.WriteFile(filepath.Join(bin, "helm"), nil, 0o700))
	findings := Run(t.Context(), options(t, dir, map[string]string{"PATH": bin}))
	want := Finding{Check: "helm", Status: OK, Message: "runs will use " + filepath.Join(bin, "helm")}
	if last := findings[len(findings)-1]; last != want {
		t.Errorf("got %+v, want %+v", last, want)
	}
}
