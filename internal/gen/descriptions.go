package gen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// descriptions says which of a project's types have their vendor's prose. It is recorded, so that every machine writes the same bytes.
type descriptions string

const (
	undecided            descriptions = "undecided" // as `purlin new` leaves it
	allDescriptions      descriptions = "all"
	suppliedDescriptions descriptions = "supplied" // those that come with --from or a hosted provider, and so need no download
	noDescriptions       descriptions = "none"
)

// choicesFile lies at the top of the gen folder.
const choicesFile = "purlin-gen.json"

type choicesRecord struct {
	Format       int          `json:"format"`
	Descriptions descriptions `json:"descriptions"`
}

func readDescriptions(project string, schemas map[string]schemaRecord, packages registry.Registry) (descriptions, error) {
	path := filepath.Join(project, Folder, choicesFile)
	data, err := textfile.Read(path, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return inferDescriptions(schemas, packages), nil
	} else if err != nil {
		return "", err
	}
	var stored choicesRecord
	err = json.Unmarshal(data, &stored)
	if stored.Format > format {
		return "", record{path, data}.checkFormat()
	}
	known := []descriptions{undecided, allDescriptions, suppliedDescriptions, noDescriptions}
	if err == nil && !slices.Contains(known, stored.Descriptions) {
		err = fmt.Errorf("descriptions is %q, and must be one of %q", stored.Descriptions, known)
	}
	if err != nil {
		return "", &diag.Error{
			Source: path, Cause: fmt.Errorf("the file is damaged: %w", err),
			Next: "restore it from version control, or delete it and run `purlin add --descriptions` or `purlin add --facts-only`",
		}
	}
	return stored.Descriptions, nil
}

// inferDescriptions takes a folder that records no choice for what it is.
func inferDescriptions(schemas map[string]schemaRecord, packages registry.Registry) descriptions {
	if len(schemas) == 0 {
		return undecided
	}
	for _, stored := range schemas {
		isBuiltIn := !stored.Supplied && packages.Types(stored.API.Package).Prose != nil
		if isBuiltIn && hasProse(stored.API) {
			return allDescriptions
		}
	}
	return suppliedDescriptions
}

func hasProse(api *schema.API) bool {
	for _, object := range api.Objects {
		if slices.ContainsFunc(object.Fields, func(f schema.Field) bool { return f.Doc != "" }) {
			return true
		}
	}
	return false
}

// settleDescriptions decides whether the project has descriptions, and reads those that it lacks or that the tokens need.
func (c *change) settleDescriptions(ctx context.Context, tokens []string) error {
	switch {
	case c.FactsOnly:
		c.descriptions = noDescriptions
	case c.Describe:
		c.descriptions = allDescriptions
	case c.Starter, len(c.Types)+len(c.From) == 0:
		return nil
	}
	if c.descriptions != allDescriptions && c.descriptions != undecided {
		return nil
	}
	prose, err := c.readProse(ctx, tokens)
	switch {
	case err == nil:
		c.descriptions, c.prose = allDescriptions, prose
		return nil
	case !errors.Is(err, gomodule.ErrUnavailable):
		return err
	case c.descriptions == allDescriptions:
		return &diag.Error{
			Cause: fmt.Errorf("the code in %s is to have descriptions, but %w; nothing was changed", Folder, err),
			Next:  "run this again where Go can download modules, or drop the whole project's descriptions with `purlin add --facts-only`",
		}
	}
	c.descriptions = suppliedDescriptions
	if c.Notice != nil {
		c.Notice(fmt.Sprintf("Purlin is offline, so the built-in types get facts only, here and in later runs: %v.\n"+
			"Once you are online, `purlin add --descriptions` gives the fields their descriptions.", err))
	}
	return nil
}

func (c *change) readProse(ctx context.Context, tokens []string) (map[string]*schema.API, error) {
	wanted := map[string]schema.Token{}
	for dir, stored := range c.schemas {
		if !stored.Supplied && !hasProse(stored.API) {
			wanted[dir] = schema.Token{Package: stored.API.Package, Module: stored.API.Module()}
		}
	}
	for _, text := range tokens {
		token, _ := schema.ParseToken(text)
		wanted[c.Packages.Naming(token.Package).Dir(token.Module)] = token
	}
	prose := map[string]*schema.API{}
	for _, dir := range slices.Sorted(maps.Keys(wanted)) {
		read := c.Packages.Types(wanted[dir].Package).Prose
		if read == nil || c.supplied[dir] != nil {
			continue
		}
		api, err := read(ctx, wanted[dir].Module, gomodule.Options{Notice: c.Notice})
		if err != nil {
			return nil, err
		}
		prose[dir] = api
	}
	return prose, nil
}

// Described returns the schemas with descriptions for one type, even one that is not added, if the module cache has
// them. It downloads nothing, and adds none in a project that chose facts only. Outside a project, dir is empty.
func (s *Schemas) Described(ctx context.Context, dir, text string) (schema.Source, error) {
	api, _, err := s.Resource(text)
	if err != nil {
		return nil, err
	}
	read := s.packages.Types(api.Package).Prose
	if read == nil || hasProse(api) {
		return s, nil
	}
	if dir != "" {
		if chosen, err := readDescriptions(dir, nil, s.packages); err != nil || chosen == noDescriptions {
			return s, err
		}
	}
	if prose, _ := read(ctx, api.Module(), gomodule.Options{Offline: true}); prose != nil { // the facts do without it
		return described{s, text, api.WithDocs(prose)}, nil
	}
	return s, nil
}

// described is a source in which one type has another API.
type described struct {
	schema.Source
	token string
	api   *schema.API
}

func (d described) Resource(text string) (*schema.API, *schema.Resource, error) {
	if text != d.token {
		return d.Source.Resource(text)
	}
	token, _ := schema.ParseToken(text)
	return d.api, d.api.Resources[token.Name], nil
}
