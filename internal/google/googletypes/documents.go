package googletypes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
)

// parse reads a Discovery document. The host in its rootUrl will be sent the user's
// token, so one outside googleapis.com is refused unless it is allowHost.
func parse(data []byte, allowHost string, project registry.Project) ([]*schema.API, error) {
	if !isDiscovery(data) {
		return nil, nil
	}
	api, err := discovery.ReadWith(data, Rules(project))
	if err != nil {
		return nil, err
	}
	if err := checkHost(api.RootURL, allowHost); err != nil {
		return nil, err
	}
	return []*schema.API{api}, nil
}

// isDiscovery takes any JSON object that is not Kubernetes' for a Discovery
// document, so that a broken one is reported as such.
func isDiscovery(data []byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	if !bytes.HasPrefix(data, []byte("{")) {
		return false
	}
	var top struct{ APIVersion, RootURL string }
	if err := json.Unmarshal(data, &top); err != nil {
		return !bytes.Contains(data, []byte("apiextensions.k8s.io"))
	}
	return top.RootURL != "" || top.APIVersion == ""
}

func checkHost(rootURL, allowHost string) error {
	root, err := url.Parse(rootURL)
	if err != nil {
		return err
	}
	if strings.HasSuffix(strings.ToLower(root.Host), ".googleapis.com") || strings.EqualFold(root.Host, allowHost) {
		return nil
	}
	return &diag.Error{
		Field: "rootUrl",
		Cause: fmt.Errorf("%q is outside googleapis.com, and it would be sent your Google access token", root.Host),
		Next:  fmt.Sprintf("if you trust that host, run again with --allow-host %q", root.Host),
	}
}

// readPinnedDocument returns the document that the catalog's API was made from, or nil
// if it is not in the module cache. It downloads nothing.
func readPinnedDocument(ctx context.Context, module string) *schema.API {
	entries := catalog.Entries()
	i := slices.IndexFunc(entries, func(e catalog.Entry) bool { return e.Package == schema.Google && e.Module() == module })
	if i < 0 || entries[i].Document == "" {
		return nil
	}
	ask := exec.CommandContext(ctx, "go", "env", "GOMODCACHE")
	ask.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	cache, err := ask.Output()
	if err != nil {
		return nil
	}
	folder := filepath.Join(strings.TrimSpace(string(cache)), catalog.GoogleModule+"@"+catalog.GoogleVersion)
	data, err := os.ReadFile(filepath.Join(folder, entries[i].Document))
	if err != nil {
		return nil
	}
	api, _ := discovery.Read(data) // comments can be made from the facts instead
	return api
}
