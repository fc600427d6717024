package tofutest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestMirrorHoldsEachProviderUnderItsVersion(t *testing.T) {
	t.Chdir(t.TempDir())
	mirror := Mirror(t)
	for _, p := range []Provider{Random, TLS, Local, Lab, OldLab} {
		info, err := os.Lstat(filepath.Join(mirror, p.folder(), filepath.Base(Binary(t, p))))
		if err != nil || !info.Mode().IsRegular() {
			t.Errorf("%v: got %v, %v", p, info, err)
		}
	}
}
