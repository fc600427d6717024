package project

import (
	"embed"
	_ "unsafe" // for go:linkname

	_ "github.com/purlin-iac/purlin" // holds runtimeSource
)

//go:linkname runtimeSource github.com/purlin-iac/purlin.runtimeSource
func runtimeSource() embed.FS
