package schema

// Finder is a Source that can tell cheaply that it lacks a type. Resource searches every
// name for a suggestion then, which is wasted on a caller that has other places to look.
type Finder interface {
	// Find is Resource, but for an unknown type it returns nil and no error.
	Find(token string) (*API, *Resource, error)
}
