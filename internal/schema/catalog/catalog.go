// Package catalog holds the built-in schemas: facts only, packed in one file that
// the command in pack/ writes. An API is unpacked when it is first asked for and
// then shared, so callers must not change it. Everything is safe for concurrent use.
package catalog

//go:generate go run ./pack catalog.zip

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/schema"
)

// GoogleModule has the Discovery documents that the catalog is made from.
var GoogleModule = gomodule.Pin{
	Path: "google.golang.org/api", Version: "v0.317.0",
	Sum: "h1:FAf4nkScNr1Zz2ng17GJFT5Cv+eJCy03T2xGcn0PJ4g=", GoModSum: "h1:4uj+S38vspRU3wb5PSAGB/syOzQVKJ6LNMmuvlr6NII=",
}

// KubernetesModule has the OpenAPI documents of the release that the catalog is made from. Only their descriptions are used.
var KubernetesModule = gomodule.Pin{
	Path: "k8s.io/kubernetes", Version: "v1.34.4",
	Sum: "h1:Yy6R4QB8C9kJPp25GFqEvX5XQwY5qzKeqD0Xx6oAcmk=", GoModSum: "h1:m6pZk6a179pRo2wsTiCPORJ86iOEQmfIzUvtyEF8BwA=",
}

//go:embed catalog.zip
var packed string

// Entry describes one API without loading it.
type Entry struct {
	Package     string   `json:"package"`
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Title       string   `json:"title,omitempty"` // the product's name: Cloud SQL Admin API
	RootURL     string   `json:"rootUrl,omitempty"`
	ServicePath string   `json:"servicePath,omitempty"`
	Types       []string `json:"types,omitempty"`    // the last parts of its tokens, sorted
	Lookups     []string `json:"lookups,omitempty"`  // likewise, of the types that can only be looked up
	Document    string   `json:"document,omitempty"` // its source, as a path in GoogleModule
}

// Module returns the middle part of the API's tokens.
func (e Entry) Module() string { return e.Name + "/" + e.Version }

func (e Entry) key() string { return e.Package + ":" + e.Module() }

type contents struct {
	entries []Entry
	loaders map[string]func() (*schema.API, error)
}

var builtIn = sync.OnceValue(func() contents {
	c, err := open(packed)
	if err != nil {
		panic("the built-in catalog is damaged: " + err.Error())
	}
	return c
})

func open(data string) (contents, error) {
	c := contents{loaders: map[string]func() (*schema.API, error){}}
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil {
		return c, err
	}
	if err := unpack(archive, indexFile, &c.entries); err != nil {
		return c, err
	}
	for _, e := range c.entries {
		c.loaders[e.key()] = sync.OnceValues(func() (*schema.API, error) {
			api := new(schema.API)
			return api, unpack(archive, e.file(), api)
		})
	}
	return c, nil
}

func unpack[T any](archive *zip.Reader, name string, into *T) error {
	file, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return json.NewDecoder(file).Decode(into)
}

// Entries lists the APIs, sorted by package and module.
func Entries() []Entry { return slices.Clone(builtIn().entries) }

// Load returns one API, such as schema.Google's compute/alpha.
func Load(pkg, module string) (*schema.API, error) {
	if load, ok := builtIn().loaders[pkg+":"+module]; ok {
		return load()
	}
	return nil, &diag.Error{
		Cause: fmt.Errorf("the catalog has no API %s:%s", pkg, module),
		Next:  "run `purlin types` to see what it has, or give the API's description to `purlin add --from`",
	}
}

// Has reports whether a token is of a type that a program can declare. It loads no API.
func Has(token string) bool {
	parsed, _ := schema.ParseToken(token)
	return slices.ContainsFunc(builtIn().entries, func(e Entry) bool {
		return e.Package == parsed.Package && e.Module() == parsed.Module && slices.Contains(e.Types, parsed.Name)
	})
}

// Tokens lists the full token of every type that a program can declare, sorted.
func Tokens() []string { return tokensOf(func(e Entry) []string { return e.Types }) }

// LookupTokens lists the full token of every type that can only be looked up, sorted.
func LookupTokens() []string { return tokensOf(func(e Entry) []string { return e.Lookups }) }

func tokensOf(names func(Entry) []string) []string {
	var tokens []string
	for _, e := range builtIn().entries {
		for _, name := range names(e) {
			tokens = append(tokens, e.key()+":"+name)
		}
	}
	slices.Sort(tokens)
	return tokens
}

// Source returns the catalog as a source of schemas.
func Source() schema.Source { return source{} }

type source struct{}

func (source) Resource(token string) (*schema.API, *schema.Resource, error) {
	parsed, _ := schema.ParseToken(token)
	if load, ok := builtIn().loaders[parsed.Package+":"+parsed.Module]; ok {
		api, err := load()
		if err != nil {
			return nil, nil, err
		}
		if resource := api.Resources[parsed.Name]; resource != nil {
			return api, resource, nil
		}
	}
	return nil, nil, unknownType(token, Tokens())
}
