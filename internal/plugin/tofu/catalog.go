package tofu

import (
	"context"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// loadCatalog returns a plugin's schemas, from a file if an earlier run could leave them there.
// Building them costs a large provider seconds. A file that cannot be read or written only costs that time.
func loadCatalog(ctx context.Context, client *protocol.Client, file string) (*protocol.Catalog, error) {
	if data, err := os.ReadFile(file); err == nil {
		if stored, err := protocol.ParseCatalog(data); err == nil && stored.Capabilities.SchemaOptional {
			return stored, nil
		}
	}
	catalog, err := client.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if file != "" && catalog.Capabilities.SchemaOptional && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = textfile.Write(file, catalog.Encode(), 0o600)
	}
	return catalog, nil
}
