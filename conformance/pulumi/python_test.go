package pulumi

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/conda"
)

// conda-forge has the real host and no SDK, so this goes as far as Python's start.
func TestPythonHostWithoutItsSDK(t *testing.T) {
	f := newFolder(t, "python", "python", "name: fleet\nruntime: python")
	prefix, err := conda.Cached(t.Context(), "pulumi-python-3.125", "pulumi-sdk-python=3.125", "python=3.12")
	f.check(err)
	f.env = append(f.env, "PULUMI_HOME="+t.TempDir(), "PATH="+filepath.Join(prefix, "bin"))
	for runtime, want := range map[string]string{
		"python": "No module named 'pulumi'",
		"{name: python, options: {virtualenv: no-such-venv}}": "no-such-venv",
	} {
		f.write("Pulumi.yaml", "name: fleet\nruntime: "+runtime)
		if stdout, stderr := f.purlin(1, "up", "--yes"); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: want %q in\n%s%s", runtime, want, stdout, stderr)
		}
	}
}
