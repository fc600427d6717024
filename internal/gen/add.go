package gen

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// AddRequest says what to add to a project.
type AddRequest struct {
	Packages registry.Registry
	Dir      string // the project, which holds the gen folder
	Module   string // the import path of Dir
	// Types are tokens, with or without their package. With none, From adds every
	// type of each API that the catalog lacks, and renews what was added of others.
	// With neither, the Go source is written afresh from what is recorded.
	Types []string
	From  []*schema.API // descriptions that outrank the catalog
	// FactsOnly takes all prose out of the comments and the schemas, and Describe puts it in. The project
	// keeps to that from then on. With neither, it keeps to what it has recorded.
	FactsOnly, Describe bool
	// Starter is set for the types of a new project, which is made offline. The next Add decides about descriptions.
	Starter bool
	// Notice, if set, is told of anything that takes time, such as the download of a provider.
	Notice func(string)
}

// Added reports on an Add.
type Added struct {
	Types    []string  // the full tokens of what was asked for, sorted
	Packages []Package // those that a program imports to use them, sorted by Dir
	Changed  bool      // whether any file did
}

// Package is a generated Go package.
type Package struct {
	Name       string // compute, corev1
	ImportPath string
	Dir        string   // in the project, with slashes: gen/google/compute/alpha
	Types      []string // the tokens of all its resources; none in a shared one such as metav1
}

// Add writes the types into the project, beside those that it has already.
func Add(ctx context.Context, req AddRequest) (Added, error) {
	unlock, err := lock(ctx, req.Dir)
	if err != nil {
		return Added{}, err
	}
	defer unlock()
	c, err := newChange(req)
	if err != nil {
		return Added{}, err
	}
	tokens, err := c.record(ctx)
	if err != nil {
		return Added{}, err
	}
	packages, written, err := c.write(ctx)
	if err != nil {
		return Added{}, err
	}
	return Added{Types: tokens, Packages: c.report(packages, tokens), Changed: len(written) > 0}, nil
}

// Draft returns what Add would generate from. It writes nothing. Without a Dir, there is no project.
func Draft(ctx context.Context, req AddRequest) (codegen.Request, error) {
	c, err := newChange(req)
	if err != nil {
		return codegen.Request{}, err
	}
	if _, err := c.record(ctx); err != nil {
		return codegen.Request{}, err
	}
	return c.request()
}

// change is an Add in the making. Its maps are keyed by a package's folder.
type change struct {
	AddRequest
	folder
	supplied map[string]*schema.API // From
	whole    map[string]*schema.API // the untrimmed description of each API that was touched
	prose    map[string]*schema.API // the vendor's words, for each API that is to get them
	project  registry.Project
	pins     []func(context.Context) error // one for each provider that was fetched
}

func newChange(req AddRequest) (*change, error) {
	c := &change{AddRequest: req, supplied: map[string]*schema.API{}, whole: map[string]*schema.API{}, project: registry.Project{Dir: req.Dir}}
	if req.Dir == "" {
		c.folder = emptyFolder()
		return c, nil
	}
	var err error
	c.folder, err = readFolder(req.Dir, req.Packages)
	return c, err
}

// write generates the packages and puts them in the project.
func (c *change) write(ctx context.Context) ([]codegen.Package, undoLog, error) {
	request, err := c.request()
	if err != nil {
		return nil, nil, err
	}
	packages, err := codegen.Generate(request)
	if err != nil {
		return nil, nil, err
	}
	files, err := c.files(packages)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	var written undoLog
	err = commit(c.Dir, files, &written)
	if err == nil {
		err = c.pin(ctx)
	}
	if err != nil {
		return nil, nil, errors.Join(err, written.undo())
	}
	return packages, written, nil
}

func (c *change) dirOf(api *schema.API) string {
	return c.Packages.Naming(api.Package).Dir(api.Module())
}

// record puts the wanted types among the folder's schemas, and returns their tokens.
func (c *change) record(ctx context.Context) ([]string, error) {
	for _, api := range c.From {
		if err := c.Packages.Check(api); err != nil {
			return nil, fmt.Errorf("the description of %s: %w", api.Module(), err)
		}
		if stored, ok := c.schemas[c.dirOf(api)]; ok {
			api = c.keepTokens(api, stored.API)
		}
		c.supplied[c.dirOf(api)] = api
	}
	hosted, others, err := c.recordHosted(ctx)
	if err != nil {
		return nil, err
	}
	tokens, err := c.wanted(others)
	if err != nil {
		return nil, err
	}
	if err := c.settleDescriptions(ctx, tokens); err != nil {
		return nil, err
	}
	names := map[string][]string{}
	for _, text := range tokens {
		token, _ := schema.ParseToken(text)
		dir := c.Packages.Naming(token.Package).Dir(token.Module)
		names[dir] = append(names[dir], token.Name)
		if c.whole[dir] == nil {
			c.whole[dir], err = c.describe(token.Package, token.Module)
			if err != nil {
				return nil, err
			}
		}
		if c.whole[dir].Resources[token.Name] == nil {
			return nil, &diag.Error{
				Cause: fmt.Errorf("the description of %s that is in use has no type %s", token.Module, token.Name),
				Next:  "give --from a description that has it",
			}
		}
	}
	return union(tokens, hosted), c.store(names)
}

// store adds the named resources of each API to those that are recorded.
func (c *change) store(names map[string][]string) error {
	for dir := range names {
		api := c.whole[dir]
		stored, ok := c.schemas[dir]
		if ok {
			names[dir] = slices.AppendSeq(names[dir], maps.Keys(stored.API.Resources))
		}
		needed, err := trim(api, union(names[dir]), c.Packages.Types(api.Package), c.project)
		if err != nil {
			return err
		}
		c.schemas[dir] = schemaRecord{Format: format, Supplied: c.supplied[dir] != nil || stored.Supplied, API: needed}
	}
	for dir, stored := range c.schemas {
		switch {
		case c.descriptions == noDescriptions:
			stored.API = stored.API.WithDocs(nil)
		case c.prose[dir] != nil && c.whole[dir] == nil: // it gains descriptions, and is not renewed
			stored.API = stored.API.WithDocs(c.prose[dir])
		}
		c.schemas[dir] = stored
	}
	return nil
}

// wanted returns the tokens that the words name, or that the request implies.
func (c *change) wanted(words []string) ([]string, error) {
	var added []*schema.API
	for _, stored := range c.schemas {
		added = append(added, stored.API)
	}
	offered := tokensOf(slices.Collect(maps.Values(c.supplied)))
	known := union(offered, tokensOf(added), c.Packages.Tokens(), c.Packages.Lookups())
	var tokens []string
	var problems []error
	for _, word := range words {
		token, err := resolve(c.Packages, word, known)
		tokens, problems = append(tokens, token), append(problems, err)
	}
	if len(c.Types) > 0 || len(c.From) == 0 {
		return union(tokens), errors.Join(problems...)
	}
	return c.implied(offered)
}

// implied returns the tokens of a request that has From and names no type.
func (c *change) implied(offered []string) (tokens []string, err error) {
	for dir, api := range c.supplied {
		builtIn, err := c.Packages.Load(api.Package, api.Module())
		if err != nil {
			return nil, err
		}
		if builtIn == nil {
			tokens = append(tokens, tokensOf([]*schema.API{api})...)
		} else if stored, ok := c.schemas[dir]; ok {
			tokens = append(tokens, tokensOf([]*schema.API{stored.API})...)
		}
	}
	if len(tokens) == 0 {
		next := "give a description that has a type which can be created and read"
		if len(offered) > 0 {
			next = "name the types to take from it, such as " + offered[0]
		}
		return nil, &diag.Error{Cause: errors.New("nothing in the description is to be added"), Next: next}
	}
	return union(tokens), nil
}

func (c *change) request() (codegen.Request, error) {
	req := codegen.Request{Root: path.Join(c.Module, Folder), Names: c.names, Naming: c.Packages.Naming}
	for _, dir := range slices.Sorted(maps.Keys(c.schemas)) {
		api, err := c.Packages.Amend(c.schemas[dir].API, c.project)
		if err != nil {
			return req, err
		}
		req.Added = append(req.Added, api)
	}
	// Those that were not touched count too, or a name would depend on which API was added last.
	for _, dir := range slices.Sorted(maps.Keys(c.schemas)) {
		api, err := c.wholeOf(dir)
		if err != nil {
			return req, err
		}
		req.Whole = append(req.Whole, api)
	}
	// An API may use the types of another, as apps/v1 does core/v1's. Their names must fit with the rest of that API's.
	for _, lender := range lenders(req.Added) {
		pkg, module, _ := strings.Cut(lender, ":")
		api, err := c.Packages.Load(pkg, module)
		if err != nil {
			return req, err
		}
		if api != nil {
			req.Whole = append(req.Whole, api)
		}
	}
	return req, nil
}

// lenders lists, as PACKAGE:MODULE, the other modules whose types the APIs use.
func lenders(apis []*schema.API) []string {
	var modules []string
	for _, api := range apis {
		for _, object := range api.Objects {
			if object.Module != "" {
				modules = append(modules, api.Package+":"+object.Module)
			}
		}
	}
	return union(modules)
}

// files returns what the folder is to hold. The records come first, so that the
// next Add can make up for one that was killed half-way.
func (c *change) files(packages []codegen.Package) ([]file, error) {
	var records, sources []file
	if len(packages) > 0 || c.FactsOnly || c.Describe {
		choices, err := encode(choicesRecord{Format: format, Descriptions: c.descriptions})
		if err != nil {
			return nil, err
		}
		records = append(records, file{choicesFile, choices})
	}
	for _, p := range packages {
		names, err := encode(namesRecord{Format: format, Names: p.Names})
		if err != nil {
			return nil, err
		}
		records = append(records, file{path.Join(p.Dir, namesFile), names})
		sources = append(sources, file{path.Join(p.Dir, sourceFile), p.Source})
		if stored, ok := c.schemas[p.Dir]; ok {
			data, err := encode(stored)
			if err != nil {
				return nil, err
			}
			records = append(records, file{path.Join(p.Dir, schemaFile), data})
		}
	}
	return append(records, sources...), nil
}

// report lists the packages of the tokens and those that they import; with no tokens, all.
func (c *change) report(packages []codegen.Package, tokens []string) []Package {
	needed := map[string]bool{}
	for _, p := range packages {
		if c.whole[p.Dir] != nil || len(tokens) == 0 {
			needed[p.Dir] = true
			for _, dir := range p.Imports {
				needed[dir] = true
			}
		}
	}
	var report []Package
	for _, p := range packages {
		if !needed[p.Dir] {
			continue
		}
		entry := Package{Name: p.Name, ImportPath: path.Join(c.Module, Folder, p.Dir), Dir: path.Join(Folder, p.Dir)}
		if stored, ok := c.schemas[p.Dir]; ok {
			entry.Types = tokensOf([]*schema.API{stored.API})
		}
		report = append(report, entry)
	}
	return report
}
