package asset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAHashFollowsTheContent(t *testing.T) {
	dir := t.TempDir()
	hash := func(v value.Value) string {
		hashed, err := asset.Hashed(value.Object{"code": v}, dir)
		must(t, err)
		return hashed.Get("code", "hash").Text()
	}
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte("abc"), 0o600))
	text, folder := tagged(property.Asset, "text", "abc"), tagged(property.Archive, "path", ".")
	if got := hash(text); !strings.HasPrefix(got, "ba7816bf8f01cfea") || got != hash(tagged(property.Asset, "path", "a")) {
		t.Errorf("the text has the hash %s", got)
	}
	before := hash(folder)
	if before != hash(archiveOf(value.Object{"a": text})) {
		t.Error("a folder differs from the set of its files")
	}
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte("abd"), 0o600))
	if hash(folder) == before {
		t.Error("an edit leaves the hash as it was")
	}
	if _, err := asset.Hashed(value.Object{"code": tagged(property.Archive, "path", "missing")}, dir); err == nil {
		t.Error("a missing folder has a hash")
	}
}
