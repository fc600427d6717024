package purlin

import (
	"embed"
	_ "unsafe" // for go:linkname
)

// A package can embed only what lies below it, so the runtime's source is embedded
// here, and so is what a full copy needs from outside the folder internal. This file
// is left out of the copy that projects get.
//
//go:embed *.go binding/*.go kube/*.go internal/sdk/*.go internal/sdk/order/*.go internal/sdk/wire/*.go internal/urn/*.go internal/value/*.go
//go:embed auto/*.go purlintest/*.go go.mod go.sum
var source embed.FS //nolint:unused // reached through the link below

// runtimeSource is linked to by internal/project, which keeps it out of the public API.
//
//go:linkname runtimeSource
func runtimeSource() embed.FS { return source } //nolint:unused // the linter does not follow links
