// Package meta reads an object's metadata, and the directives in it: the annotations that
// are addressed to Purlin and never sent to the cluster. It does no I/O.
package meta

import (
	"github.com/purlin-iac/purlin/internal/value"
)

// Path returns the path of a field under metadata.
func Path(keys ...string) value.Path {
	path := append(make(value.Path, 0, 1+len(keys)), value.Key("metadata"))
	for _, key := range keys {
		path = append(path, value.Key(key))
	}
	return path
}

// UID returns an object's uid.
func UID(object value.Value) string { return object.Get("metadata", "uid").Text() }

// Is reports whether live is the object with a uid, and not another with its name. An empty uid suits any object.
func Is(live value.Value, uid string) bool { return !live.IsNull() && (uid == "" || uid == UID(live)) }

// Terminating reports whether an object is being deleted.
func Terminating(live value.Value) bool { return !live.Get("metadata", "deletionTimestamp").IsNull() }

// AnnotationPath returns the path of an annotation.
func AnnotationPath(name string) value.Path { return Path("annotations", name) }

// Annotation returns one of the annotations in a resource's inputs.
func Annotation(inputs value.Object, name string) value.Value {
	return inputs.Get("metadata", "annotations", name)
}

// Annotations on the server.
const (
	CreationAnnotation    = "purlin/creation" // tells our create from another's
	LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"
)

// WithoutAnnotations removes annotations, and the map itself if that empties it.
func WithoutAnnotations(object value.Value, names ...string) value.Value {
	before := len(object.Get("metadata", "annotations").Fields())
	if before == 0 {
		return object
	}
	for _, name := range names {
		object = object.With(AnnotationPath(name), value.Value{})
	}
	if object.Get("metadata", "annotations").IsZero() {
		object = object.With(Path("annotations"), value.Value{})
	}
	return object
}
