package googletypes

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gomodule"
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

// readPinnedDocument returns the document that the catalog's API was made from.
func readPinnedDocument(ctx context.Context, module string, options gomodule.Options) (*schema.API, error) {
	entries := catalog.Entries()
	i := slices.IndexFunc(entries, func(e catalog.Entry) bool { return e.Package == schema.Google && e.Module() == module })
	if i < 0 {
		return nil, nil
	}
	data, err := catalog.GoogleModule.ReadFile(ctx, entries[i].Document, options)
	if err != nil {
		return nil, err
	}
	return discovery.Read(data)
}
