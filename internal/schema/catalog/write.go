package catalog

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

const indexFile = "index.json"

func (e Entry) file() string { return e.Package + "/" + e.Module() + ".json" }

// Sourced is an API and, for Google, its title and the path of its document in GoogleModule.
type Sourced struct {
	API      *schema.API
	Document string
	Title    string
}

// Write packs the APIs without their descriptions. The same APIs, in any order,
// give the same bytes.
func Write(w io.Writer, apis []Sourced) error {
	apis = slices.SortedFunc(slices.Values(apis), func(a, b Sourced) int { return strings.Compare(a.API.Token(""), b.API.Token("")) })
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestCompression)
	})
	var index []Entry
	for _, s := range apis {
		entry := Entry{
			Package: s.API.Package, Name: s.API.Name, Version: s.API.Version,
			RootURL: s.API.RootURL, ServicePath: s.API.ServicePath,
			Document: s.Document, Title: s.Title,
		}
		for _, name := range slices.Sorted(maps.Keys(s.API.Resources)) {
			if s.API.Resources[name].Lifecycle == schema.ReadOnly {
				entry.Lookups = append(entry.Lookups, name)
			} else {
				entry.Types = append(entry.Types, name)
			}
		}
		index = append(index, entry)
		if err := pack(archive, entry.file(), s.API.WithDocs(nil)); err != nil {
			return err
		}
	}
	if err := pack(archive, indexFile, index); err != nil {
		return err
	}
	return archive.Close()
}

func pack[T any](archive *zip.Writer, name string, content T) error {
	file, err := archive.Create(name)
	if err != nil {
		return err
	}
	return json.NewEncoder(file).Encode(content)
}
