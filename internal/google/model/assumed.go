package model

import "github.com/purlin-iac/purlin/internal/value"

// IsAssumed reports whether a read is the emulator's answer for a project that nobody made. It
// answers for every id, so that programs can use and look up their own projects, and labels
// those answers. The id of such a project is still free for a create.
func IsAssumed(read value.Object) bool {
	return read["labels"].Get("purlin-emulator").Text() == "assumed" && !read["projectId"].IsNull()
}
