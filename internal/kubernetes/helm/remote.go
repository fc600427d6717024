package helm

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/plugin/fetch"
)

// RemoteManifest returns the objects at a URL, which is pinned and kept in the user's cache as a chart is.
func RemoteManifest(ctx context.Context, project, from string) ([]manifest.Object, error) {
	const next = "correct the URL, or download the file into the project"
	address, err := url.Parse(from)
	if err != nil || address.User != nil || address.RawQuery != "" {
		cause := errors.New("a manifest's URL is not valid, or holds a login or a query, which would reach " + pinFile)
		return nil, &diag.Error{Cause: cause, Next: next}
	}
	cache, err := userCache()
	if err != nil {
		return nil, err
	}
	known, err := readPins(project)
	if err != nil {
		return nil, err
	}
	if pinned, found := known.find(Source{Chart: from}); found {
		if text, ok := pinned.readFrom(cache); ok {
			return manifest.Parse(from, text)
		}
	}
	text, _, err := fetch.Client{Origin: address}.Bytes(ctx, address, manifest.MaxBytes)
	if err != nil {
		return nil, &diag.Error{Cause: fmt.Errorf("cannot download a manifest: %w", err), Next: next}
	}
	objects, err := manifest.Parse(from, text)
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		return nil, &diag.Error{Cause: fmt.Errorf("%s holds no object", from), Next: next}
	}
	return objects, keep(ctx, project, cache, pin{Chart: from, Digest: digestOf(text)}, text)
}
