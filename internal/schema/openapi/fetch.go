package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Fetch returns the documents that the API server at the given URL publishes, in
// path order: those of the given modules (core/v1, apps/v1), or else all. The
// client brings the credentials.
func Fetch(ctx context.Context, client *http.Client, server string, modules ...string) ([]Document, error) {
	data, err := get(ctx, client, server, "")
	if err != nil {
		return nil, err
	}
	var index struct{ Paths map[string]json.RawMessage }
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, fmt.Errorf("reading the cluster's list of OpenAPI documents: %w", err)
	}
	var documents []Document
	for _, path := range slices.Sorted(maps.Keys(index.Paths)) {
		if module, ok := moduleAt(path); ok && (len(modules) == 0 || slices.Contains(modules, module)) {
			documents = append(documents, Document{Path: path})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range documents {
		group.Go(func() (err error) {
			documents[i].Data, err = get(ctx, client, server, documents[i].Path)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// For a moment after a group's last CRD is deleted, the server still lists it, and answers with an empty body.
	return slices.DeleteFunc(documents, func(d Document) bool { return len(d.Data) == 0 }), nil
}

func moduleAt(path string) (module string, ok bool) {
	if version, core := strings.CutPrefix(path, "api/"); core {
		return "core/" + version, true
	}
	module, ok = strings.CutPrefix(path, "apis/")
	return module, ok && strings.Count(module, "/") == 1
}

func get(ctx context.Context, client *http.Client, server, path string) ([]byte, error) {
	address, err := url.JoinPath(server, "openapi/v3", path)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", address, response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, MaxBytes+1))
	if err == nil && len(data) > MaxBytes {
		err = errTooLarge()
	}
	if err != nil {
		return nil, fmt.Errorf("GET %s: %w", address, err)
	}
	return data, nil
}
