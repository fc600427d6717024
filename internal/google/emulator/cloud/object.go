package cloud

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// object is a stored resource. All versions of its API share it.
type object struct {
	API, Version string // the version is that of the last write
	Word, Type   string
	Name         string
	UID          string
	Revision     int
	Project      string
	Home         string `json:",omitempty"` // where it was created, if its name does not start so
	Owner        string `json:",omitempty"` // the key of the resource that the service made it for
	Free         bool   `json:",omitempty"` // it has an owner, yet clients may delete it
	Seeded       bool   `json:",omitempty"` // the project came with it
	Body         tree.Object
	Refs         []string    `json:",omitempty"` // the keys of what it keeps in use
	Hidden       tree.Object `json:",omitempty"` // the service's own notes

	Busy  string  `json:",omitempty"` // the key of the operation that is changing it
	Phase phase   `json:",omitempty"`
	Next  *object `json:",omitempty"` // what it becomes when an update ends

	asked tree.Object // during a create: the body before its input-only fields go
}

type phase string

const (
	creating phase = "creating"
	updating phase = "updating"
	deleting phase = "deleting"
)

func keyOf(api, name string) string { return api + "/" + name }

func nameOf(key string) string { return key[strings.Index(key, "/")+1:] }

// Keys that start with # hold bookkeeping, and those with this mark hold what is
// attached to a resource and goes with it.
const (
	attachmentMark = "/\x01"
	policySuffix   = attachmentMark + "policy"
	contentSuffix  = attachmentMark + "content"
)

func isObjectKey(key string) bool { return key[0] != '#' && !strings.Contains(key, attachmentMark) }

func (o *object) key() string { return keyOf(o.API, o.Name) }

func (o *object) link() string { return wire.LinkMark + o.Name }

func newObject(api *route.API, kind *route.Kind, name string, body tree.Object) *object {
	return &object{
		API: api.Name, Version: api.Version, Word: kind.Word, Type: kind.Object,
		Name: name, UID: newNumber(), Project: projectOf(name), Body: body,
	}
}

func (t *tx) save(o *object) {
	refs := slices.Clone(o.Refs)
	if o.Next != nil {
		refs = append(refs, o.Next.Refs...)
	}
	if o.Owner != "" {
		refs = append(refs, o.Owner)
	}
	write(t, store.Record{Key: o.key(), Group: keyOf(o.API, o.Word), Refs: refs}, o)
}

func (o *object) copy() *object {
	next := *o
	next.Body = tree.Clone(o.Body)
	return &next
}
