package codegen

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Names maps what a package declares, such as object/Disk, to its Go name. A name
// that is in it is never given to anything else, even if its owner has gone.
type Names map[string]string

// Check refuses a name that could not have been assigned.
func (n Names) Check() error {
	for _, key := range slices.Sorted(maps.Keys(n)) {
		if name := n[key]; exported(name) != name {
			return fmt.Errorf("%q, the name of %q, is not an exported Go name", name, key)
		}
	}
	return nil
}

// The kinds of thing that have a name. They are stored.
const (
	kindResource     = "resource"
	kindResourceArgs = "resourceArgs"
	kindValue        = "value" // another name for a schema that resources share
	kindNew          = "new"
	kindGet          = "get"
	kindLookup       = "lookup"
	kindObject       = "object"
	kindArgs         = "args"
	kindList         = "list"
	kindEnum         = "enum"
	kindArgEnum      = "argEnum"
	kindField        = "field"
	kindAlias        = "alias" // followed by the key of what it stands for
)

// key extends a kind, or another key, by names from the description.
func key(start string, parts ...string) string {
	for _, part := range parts {
		start += "/" + url.PathEscape(part)
	}
	return start
}

// claim asks for a name.
type claim struct {
	key, want string
	suffix    string // to add if want is taken
}

// namer holds the names of one package.
type namer struct {
	all   Names
	used  Names           // those recorded before or written now
	taken map[string]bool // by scope and name
	// snakeCase is set if public_key_pem is to be PublicKeyPem.
	snakeCase bool
}

func newNamer(recorded Names) *namer {
	n := &namer{all: Names{}, used: Names{}, taken: map[string]bool{}}
	for _, key := range slices.Sorted(maps.Keys(recorded)) {
		// A merge of two branches can record one name twice.
		if name := recorded[key]; exported(name) == name && n.take(key, name) {
			n.used[key] = name
		}
	}
	return n
}

// take gives the name to the key, unless either is spoken for.
func (n *namer) take(key, name string) bool {
	scope := ""
	if strings.HasPrefix(key, kindField+"/") {
		if name == "ResourceBase" || name == "PurlinInput" {
			return false
		}
		scope = key[:strings.LastIndex(key, "/")+1]
	}
	if n.all[key] != "" || n.taken[scope+name] {
		return false
	}
	n.all[key], n.taken[scope+name] = name, true
	return true
}

// grant serves every claim that can have what it wants before any that cannot.
func (n *namer) grant(claims []claim) {
	for _, c := range claims {
		n.take(c.key, c.want)
	}
	for _, c := range claims {
		n.take(c.key, c.want+c.suffix)
		for i := 2; n.all[c.key] == ""; i++ {
			n.take(c.key, c.want+c.suffix+strconv.Itoa(i))
		}
	}
}

// of returns the name of a key, for the source, and so records it.
func (n *namer) of(key string) string {
	n.used[key] = n.all[key]
	return n.all[key]
}

// field returns the name of an object's field. An ordinary one needs no record,
// as it has the first claim on its name whatever else the object comes to hold.
func (n *namer) field(object, wire string) string {
	k := key(kindField, object, wire)
	if n.isOrdinary(wire) && n.all[k] == n.fieldName(wire) {
		return n.all[k]
	}
	return n.of(k)
}

// fieldName returns the name that a field wants.
func (n *namer) fieldName(wire string) string {
	if n.snakeCase {
		wire = strings.ReplaceAll(wire, "_", " ")
	}
	return exported(wire)
}

// isOrdinary reports whether a field is of a form in which no two want the same name.
func (n *namer) isOrdinary(wire string) bool {
	if n.snakeCase {
		return snakeWords.MatchString(wire)
	}
	return isPlain(wire) && wire[0] >= 'a'
}

var snakeWords = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z][a-z0-9]*)*$`)
