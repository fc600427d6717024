package registry

import (
	"context"

	"github.com/purlin-iac/purlin/internal/schema"
)

// FetchRequest names a provider whose types are wanted.
type FetchRequest struct {
	Project Project // which may be none
	// Source is the provider as the user wrote it: hashicorp/tls or hashicorp/tls@4.3.0. With no
	// version, it means the one that the project pins, or else Known, or else the newest.
	Source string
	// Known is the version that the project's code was generated from, if any.
	Known string
	// Offline is set if nothing may be downloaded.
	Offline bool
	// Notice, if set, is told of anything that takes time.
	Notice func(string)
}

// Fetched is a provider's description. Getting it changes nothing in the project.
type Fetched struct {
	API *schema.API
	// Pin makes the project use this version of the provider. If it fails, nothing has changed.
	Pin func(context.Context) error
}

// Where a project keeps generated code, and in each package's folder there the schemas of the added types.
const (
	GenFolder  = "gen"
	SchemaFile = "purlin-schema.json"
)
