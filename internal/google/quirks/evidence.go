package quirks

import "strings"

// Evidence says where rules come from. In a built-in file its first word is discovery, recording,
// terraform or judgment, and any further words say where to look: "terraform google_storage_bucket".
// In a project's file it is optional, and free text.
type Evidence string

// Source returns the first word.
func (e Evidence) Source() string {
	source, _, _ := strings.Cut(string(e), " ")
	return source
}
