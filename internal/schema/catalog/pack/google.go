package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
)

//go:embed apis.yaml
var selectionFile []byte

// selection decides which documents go into the catalog.
type selection struct {
	RevisedSince string   `yaml:"revisedSince"`
	Include      []string `yaml:"include"`
	Exclude      []string `yaml:"exclude"`
	listed       []header
}

// header is what the selection needs of a document.
type header struct {
	Name, Version, Revision, Title, DocumentationLink string

	Auth struct {
		OAuth2 struct{ Scopes map[string]struct{} }
	}
}

func (h header) module() string { return h.Name + "/" + h.Version }

func (s selection) takes(h header) bool {
	among := func(list []string) bool { return slices.Contains(list, h.Name) || slices.Contains(list, h.module()) }
	_, cloudScope := h.Auth.OAuth2.Scopes["https://www.googleapis.com/auth/cloud-platform"]
	cloud := cloudScope || strings.Contains(h.DocumentationLink, "cloud.google.com")
	current := h.Revision >= s.RevisedSince || slices.ContainsFunc(s.listed, func(l header) bool { return l.module() == h.module() })
	return among(s.Include) || cloud && current && !among(s.Exclude)
}

func googleAPIs(ctx context.Context) ([]catalog.Sourced, error) {
	downloaded, err := catalog.GoogleModule.Get(ctx, gomodule.Options{})
	if err != nil {
		return nil, err
	}
	module := os.DirFS(downloaded.Dir)
	chosen, err := readSelection(module)
	if err != nil {
		return nil, err
	}
	newest := map[string]catalog.Sourced{}
	err = fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "-api.json") || strings.Contains(path, "internal/") {
			return err
		}
		var h header
		data, err := readJSON(module, path, &h)
		if err != nil || !chosen.takes(h) {
			return err
		}
		api, err := discovery.Read(data)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if other, ok := newest[api.Module()]; !ok || other.API.Revision < api.Revision {
			newest[api.Module()] = catalog.Sourced{API: api.WithDocs(nil), Document: path, Title: h.Title}
		}
		return nil
	})
	return slices.Collect(maps.Values(newest)), err
}

func readSelection(module fs.FS) (selection, error) {
	var s selection
	if err := yaml.Unmarshal(selectionFile, &s); err != nil {
		return s, err
	}
	var list struct{ Items []header }
	_, err := readJSON(module, "api-list.json", &list)
	s.listed = list.Items
	return s, err
}

func readJSON[T any](module fs.FS, path string, into *T) ([]byte, error) {
	data, err := fs.ReadFile(module, path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
