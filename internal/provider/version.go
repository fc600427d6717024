package provider

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/version"
)

// Version says what wrote an object. It is zero in records that are older than the field.
type Version struct {
	// Provider is the provider's release, for people to read.
	Provider string `json:"provider,omitempty"`
	// Schema rises whenever a type is stored in a way that earlier releases would misread.
	// Read gets objects of earlier schemas, and returns them in its own. The engine refuses later ones.
	Schema int `json:"schema,omitempty"`
	// Location holds the provider's settings that say where the object is, if its package names any. The engine sets it.
	Location string `json:"location,omitempty"`
}

// InProcess is for a provider that is part of Purlin to embed. It has Purlin's version, and nothing to close.
type InProcess struct{}

// Version implements Provider.
func (InProcess) Version(string) Version { return Version{Provider: release()} }

var release = sync.OnceValue(func() string { return version.Current().Version })

// Close implements Provider.
func (InProcess) Close() error { return nil }
