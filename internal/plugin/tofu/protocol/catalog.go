package protocol

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrNoSuchType is in the chain of the error for a name that a Catalog lacks.
var ErrNoSuchType = errors.New("the provider has no such type")

// Catalog holds all of a provider's schemas, and decodes each when it is first asked for. It is safe for concurrent use.
type Catalog struct {
	Protocol     int // 5 or 6
	Capabilities Capabilities

	settings    []byte
	resources   map[string][]byte
	dataSources map[string][]byte
	identities  map[string][]byte

	mu      sync.Mutex
	decoded map[schemaKey]*Schema
}

type schemaKey struct{ kind, name string }

// Resources returns the names of the resource types, sorted.
func (c *Catalog) Resources() []string { return slices.Sorted(maps.Keys(c.resources)) }

// DataSources returns the names of the data sources, sorted.
func (c *Catalog) DataSources() []string { return slices.Sorted(maps.Keys(c.dataSources)) }

// Settings returns the schema of the provider's own configuration.
func (c *Catalog) Settings() (*Schema, error) {
	return c.decode(schemaKey{kind: "settings"}, c.settings, nil)
}

// Resource returns the schema of a resource type, such as tls_private_key.
func (c *Catalog) Resource(name string) (*Schema, error) {
	data, found := c.resources[name]
	if !found {
		return nil, fmt.Errorf("resource %s: %w", name, ErrNoSuchType)
	}
	return c.decode(schemaKey{"resource", name}, data, c.identities[name])
}

// DataSource returns the schema of a data source.
func (c *Catalog) DataSource(name string) (*Schema, error) {
	data, found := c.dataSources[name]
	if !found {
		return nil, fmt.Errorf("data source %s: %w", name, ErrNoSuchType)
	}
	return c.decode(schemaKey{"data source", name}, data, nil)
}

func (c *Catalog) decode(key schemaKey, data, identity []byte) (*Schema, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if schema, found := c.decoded[key]; found {
		return schema, nil
	}
	schema, err := decodeSchema(c.Protocol, key.name, data, identity)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s %s: %w", key.kind, key.name, err)
	}
	if c.decoded == nil {
		c.decoded = map[schemaKey]*Schema{}
	}
	c.decoded[key] = schema
	return schema, nil
}

// Only returns a catalog of the settings and those of the named types that c has.
func (c *Catalog) Only(resources, dataSources []string) *Catalog {
	return &Catalog{
		Protocol: c.Protocol, Capabilities: c.Capabilities, settings: c.settings,
		resources: pick(c.resources, resources), identities: pick(c.identities, resources), dataSources: pick(c.dataSources, dataSources),
	}
}

func pick(from map[string][]byte, names []string) map[string][]byte {
	picked := map[string][]byte{}
	for _, name := range names {
		if data, found := from[name]; found {
			picked[name] = data
		}
	}
	return picked
}

// A stored catalog is the provider's reply, less what we do not use, with three fields of our own.
const (
	storedFormat = 1

	formatField     = 1000
	protocolField   = 1001
	identitiesField = 1002
)

func newCatalog(protocol int, reply fields, identities map[string][]byte) *Catalog {
	return &Catalog{
		Protocol: protocol, Capabilities: capabilities(reply.message(6)),
		settings: reply.bytes(1), resources: reply.entries(2), dataSources: reply.entries(3), identities: identities,
	}
}

func capabilities(f fields) Capabilities {
	return Capabilities{PlanDestroy: f.flag(1), SchemaOptional: f.flag(2)}
}

// Encode returns the catalog in the form that ParseCatalog reads.
func (c *Catalog) Encode() []byte {
	stored := message{}.integer(formatField, storedFormat).bytes(1, c.settings)
	stored = stored.bytes(6, message{}.flag(1, c.Capabilities.PlanDestroy).flag(2, c.Capabilities.SchemaOptional))
	stored = stored.entries(2, c.resources).entries(3, c.dataSources).entries(identitiesField, c.identities)
	// The protocol comes last, so that a file that is cut short between two fields is refused too.
	return stored.integer(protocolField, int64(c.Protocol))
}

func (m message) entries(number protowire.Number, entries map[string][]byte) message {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		m = m.bytes(number, message{}.text(1, name).bytes(2, entries[name]))
	}
	return m
}

// ParseCatalog reads what Encode wrote. It keeps data, and decodes no schema yet.
func ParseCatalog(data []byte) (*Catalog, error) {
	var r reader
	stored := r.split(data)
	if format := stored.integer(formatField); format > storedFormat {
		return nil, fmt.Errorf("the stored schema has format %d, and this version of Purlin reads up to %d", format, storedFormat)
	}
	catalog := newCatalog(int(stored.integer(protocolField)), stored, stored.entries(identitiesField))
	if _, known := dialects[catalog.Protocol]; !known || r.err != nil {
		return nil, errors.New("the stored schema is damaged")
	}
	return catalog, nil
}
