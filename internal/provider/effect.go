package provider

import "github.com/purlin-iac/purlin/internal/value"

// Effect is what changing an input does, in words for the user.
type Effect string

// The effects. A provider may add the name of a method to Updates.
const (
	Updates  Effect = "updates"
	Replaces Effect = "replaces"
	// ReplacesIfSealed applies once the object's immutable field is true.
	ReplacesIfSealed Effect = "updates, or replaces once immutable"
	StoredOnly       Effect = "is stored for later calls"
	Ignored          Effect = "is ignored"
	Refused          Effect = "is refused"
)

// Effects gives the effect of a change at a path of one type's inputs. It does no I/O.
type Effects func(value.Path) Effect
