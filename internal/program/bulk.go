package program

import (
	"crypto/rand"

	"github.com/purlin-iac/purlin/internal/value"
)

// bulkOf says, by apiVersion and kind, where the megabytes of an install are. The runtime reads none of these places.
var bulkOf = map[[2]string][]value.Path{
	{"v1", "ConfigMap"}: {value.Keys("data"), value.Keys("binaryData")},
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}: {value.Keys("spec", "versions").Append(value.Any(), value.Key("schema"))},
}

// bulk holds the parts of manifests that a program would only send back, by the random
// tickets that stand for them meanwhile. The zero value is ready.
type bulk struct{ byTicket map[string]value.Value }

func bulkIn(object value.Object) (paths []value.Path) {
	for _, pattern := range bulkOf[[2]string{object["apiVersion"].Text(), object["kind"].Text()}] {
		paths = append(paths, object.Value().Expand(pattern)...)
	}
	return paths
}

// keepBack returns an object with a ticket in the place of each bulky part.
func (b *bulk) keepBack(object value.Object) value.Object {
	if b.byTicket == nil {
		b.byTicket = map[string]value.Value{}
	}
	for _, path := range bulkIn(object) {
		ticket := rand.Text()
		b.byTicket[ticket] = object.At(path)
		object = object.With(path, value.String(ticket))
	}
	return object
}

// restore undoes keepBack.
func (b *bulk) restore(inputs value.Object) value.Object {
	for _, path := range bulkIn(inputs) {
		ticket := inputs.At(path).Text()
		if part, kept := b.byTicket[ticket]; kept {
			inputs = inputs.With(path, part)
			delete(b.byTicket, ticket)
		}
	}
	return inputs
}
