package gen

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Schemas is a schema.Source in which a project's gen folder outranks the packages' own schemas.
// It shows the folder as it was when opened, and is safe for concurrent use.
type Schemas struct {
	apis     map[string]func() (schemaRecord, error) // by folder
	hash     string
	packages registry.Registry

	libraries []lender
	chosen    sync.Map // the API that serves for each token that was asked for
}

// Open reads the schemas of the project in dir, which need not have a gen folder.
// Each is decoded when it is first asked for. Those of the libraries count too.
func Open(dir string, packages registry.Registry, libraries ...registry.Library) (*Schemas, error) {
	records, err := readRecords(dir, schemaFile)
	if err != nil {
		return nil, err
	}
	s, err := schemasOf(records, packages)
	if err != nil {
		return nil, err
	}
	return s, s.Include(libraries)
}

// Include makes the schemas of libraries count too. It must come before any other use.
func (s *Schemas) Include(libraries []registry.Library) error {
	for _, library := range libraries {
		theirs, err := Open(library.Dir, s.packages)
		if err != nil {
			return err
		}
		s.libraries = append(s.libraries, lender{library, theirs})
		s.hash = fmt.Sprintf("%x", sha256.Sum256([]byte(s.hash+theirs.hash)))
	}
	return nil
}

// OpenFS is Open for a project's files wherever they are, such as inside a binary. Nil has none.
func OpenFS(project fs.FS, packages registry.Registry) (*Schemas, error) {
	if project == nil {
		return schemasOf(nil, packages)
	}
	records, err := readRecordsFS(project, "", schemaFile)
	if err != nil {
		return nil, err
	}
	return schemasOf(records, packages)
}

func schemasOf(records map[string]record, packages registry.Registry) (*Schemas, error) {
	s := &Schemas{apis: map[string]func() (schemaRecord, error){}, packages: packages}
	hash := sha256.New()
	for _, folder := range slices.Sorted(maps.Keys(records)) {
		r := records[folder]
		s.apis[folder] = sync.OnceValues(func() (schemaRecord, error) { return r.schema(folder, packages) })
		var compact bytes.Buffer // so that a checkout's line endings do not count
		if err := json.Compact(&compact, r.data); err != nil {
			return nil, r.damaged(err)
		}
		fmt.Fprintf(hash, "%s\n%s\n", folder, &compact)
	}
	s.hash = hex.EncodeToString(hash.Sum(nil))
	return s, nil
}

// Hash identifies the recorded schemas, wherever the project lies.
func (s *Schemas) Hash() string { return s.hash }

// Resource returns the schema of a type. That of an added type comes with only
// as much of its API as the added types need.
func (s *Schemas) Resource(text string) (*schema.API, *schema.Resource, error) {
	if api, resource, err := s.Find(text); resource != nil || err != nil {
		return api, resource, err
	}
	if _, err := s.Resolve(text); err != nil { // it can suggest an added type too
		return nil, nil, err
	}
	return nil, nil, catalog.UnknownType(text, s.packages.Tokens())
}

// Find implements schema.Finder.
func (s *Schemas) Find(text string) (*schema.API, *schema.Resource, error) {
	token, _ := schema.ParseToken(text)
	api, err := s.recorded(token)
	if api == nil && err == nil {
		api, err = s.packages.Load(token.Package, token.Module)
	}
	if err != nil || api == nil || api.Resources[token.Name] == nil {
		return nil, nil, err
	}
	return api, api.Resources[token.Name], nil
}

// Added lists the tokens of the types in the gen folders of the project and its libraries, sorted.
func (s *Schemas) Added() ([]string, error) {
	tokens, err := s.Own()
	for _, library := range s.libraries {
		theirs, theirErr := library.schemas.Own()
		tokens, err = append(tokens, theirs...), errors.Join(err, theirErr)
	}
	return union(tokens), err
}

// Packages lists, sorted, those of the added types. It passes over a damaged file, which Added reports.
func (s *Schemas) Packages() []string {
	var names []string
	for _, load := range s.apis {
		if stored, err := load(); err == nil {
			names = append(names, stored.API.Package)
		}
	}
	for _, library := range s.libraries {
		names = append(names, library.schemas.Packages()...)
	}
	return union(names)
}

// Hosted returns what is added of each hosted provider. Like Packages, it passes over a damaged file.
func (s *Schemas) Hosted() (apis []*schema.API) {
	for _, folder := range slices.Sorted(maps.Keys(s.apis)) {
		if stored, err := s.apis[folder](); err == nil && s.packages.Types(stored.API.Package).Fetch != nil {
			apis = append(apis, stored.API)
		}
	}
	return apis
}

// Tokens lists the added types and those of the listed packages, sorted.
func (s *Schemas) Tokens() ([]string, error) {
	added, err := s.Added()
	return union(added, s.packages.Tokens()), err
}

// Resolve returns the full token of the added or built-in type that a user's word names.
func (s *Schemas) Resolve(word string) (string, error) {
	tokens, err := s.Tokens()
	if err != nil {
		return "", err
	}
	return resolve(s.packages, word, union(tokens, s.packages.Lookups()))
}

// resolve returns the token that a word names. A package need not list its types, so
// it is asked for the module of a full token that is not among the known ones.
func resolve(packages registry.Registry, word string, known []string) (string, error) {
	token, isFull := schema.ParseToken(word)
	if isFull && !slices.Contains(known, word) {
		api, err := packages.Load(token.Package, token.Module)
		if err != nil {
			return "", err
		}
		if api != nil {
			known = union(known, tokensOf([]*schema.API{api}))
		}
	}
	return catalog.ResolveAmong(word, known)
}

func tokensOf(apis []*schema.API) []string {
	var tokens []string
	for _, api := range apis {
		for name := range api.Resources {
			tokens = append(tokens, api.Token(name))
		}
	}
	return union(tokens)
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
