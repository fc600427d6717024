package pulumicli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/pulumitest"
)

// YAMLHost returns a folder that holds the real pulumi-language-yaml and nothing else, to put on the PATH.
func YAMLHost(t testing.TB) string {
	t.Helper()
	built, folder := build(t, pulumitest.YAML), t.TempDir()
	if err := os.Symlink(built, filepath.Join(folder, filepath.Base(built))); err != nil {
		t.Fatal(err)
	}
	return folder
}
