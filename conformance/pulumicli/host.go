package pulumicli

import (
	"os"
	"path/filepath"
	"testing"
)

// YAMLHost returns a folder that holds the real pulumi-language-yaml and nothing else, to put on the PATH.
func YAMLHost(t testing.TB) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	c := &CLI{t: t, tools: filepath.Join(cache, "purlin", "pulumi-tools")}
	c.WithYAML()
	const name = "pulumi-language-yaml"
	folder := t.TempDir()
	if err := os.Symlink(filepath.Join(c.tools, name), filepath.Join(folder, name)); err != nil {
		t.Fatal(err)
	}
	return folder
}
