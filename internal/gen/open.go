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

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Schemas is a schema.Source in which a project's gen folder outranks the catalog.
// It shows the folder as it was when opened, and is safe for concurrent use.
type Schemas struct {
	apis map[string]func() (schemaRecord, error) // by folder
	hash string
}

// Open reads the schemas of the project in dir, which need not have a gen folder.
// Each is decoded when it is first asked for.
func Open(dir string) (*Schemas, error) {
	records, err := readRecords(dir, schemaFile)
	if err != nil {
		return nil, err
	}
	return schemasOf(records)
}

// OpenFS is Open for a project's files wherever they are, such as inside a binary. Nil has none.
func OpenFS(project fs.FS) (*Schemas, error) {
	if project == nil {
		return schemasOf(nil)
	}
	records, err := readRecordsFS(project, "", schemaFile)
	if err != nil {
		return nil, err
	}
	return schemasOf(records)
}

func schemasOf(records map[string]record) (*Schemas, error) {
	s := &Schemas{apis: map[string]func() (schemaRecord, error){}}
	hash := sha256.New()
	for _, folder := range slices.Sorted(maps.Keys(records)) {
		r := records[folder]
		s.apis[folder] = sync.OnceValues(func() (schemaRecord, error) { return r.schema(folder) })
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
func (s *Schemas) Resource(token string) (*schema.API, *schema.Resource, error) {
	pkg, module, name, _ := schema.SplitToken(token)
	if load, ok := s.apis[codegen.Dir(pkg, module)]; ok {
		stored, err := load()
		if err != nil {
			return nil, nil, err
		}
		if resource := stored.API.Resources[name]; resource != nil && stored.API.Package == pkg {
			return stored.API, resource, nil
		}
	}
	api, resource, err := catalog.Source().Resource(token)
	if errors.Is(err, catalog.ErrUnknownType) {
		if _, better := s.Resolve(token); better != nil { // it can suggest an added type too
			err = better
		}
	}
	return api, resource, err
}

// Added lists the tokens of the types in the gen folder, sorted.
func (s *Schemas) Added() ([]string, error) {
	var apis []*schema.API
	for _, load := range s.apis {
		stored, err := load()
		if err != nil {
			return nil, err
		}
		apis = append(apis, stored.API)
	}
	return tokensOf(apis), nil
}

// Tokens lists the added types and those of the catalog, sorted.
func (s *Schemas) Tokens() ([]string, error) {
	added, err := s.Added()
	return union(added, catalog.Tokens()), err
}

// Resolve returns the full token of the added or built-in type that a user's word names.
func (s *Schemas) Resolve(word string) (string, error) {
	tokens, err := s.Tokens()
	if err != nil {
		return "", err
	}
	return catalog.ResolveAmong(word, union(tokens, catalog.LookupTokens()))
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
