package asset_test

import (
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestOnlyAFileBecomesAPath(t *testing.T) {
	dir, pathInputs := folder(t), map[string]string{"source": "file"}
	got := asset.AsPaths(value.Object{"source": tagged(property.Asset, "path", "a.bin").Secret()}, dir, pathInputs)
	if want := (value.Object{"file": value.String(filepath.Join(dir, "a.bin")).Secret()}); !value.Identical(got.Value(), want.Value()) {
		t.Errorf("got %v", got)
	}
	for _, source := range []value.Value{tagged(property.Asset, "text", "hi"), tagged(property.Archive, "path", "site"), value.Unknown()} {
		if got := asset.AsPaths(value.Object{"source": source}, dir, pathInputs); len(got) != 1 || got["source"].IsNull() {
			t.Errorf("%v became %v", source, got)
		}
	}
}
