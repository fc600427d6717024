// Package property converts between Pulumi's property values and Purlin's, on the
// wire and in state exports. Secrets and unknowns become Purlin's own. Assets, archives
// and resource references stay the tagged objects that they are, so they come back
// unchanged; TagOf tells them apart. It reads no file and holds no key.
package property

import (
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/value"
)

// TagKey is the key whose value says what special thing an object stands for.
const TagKey = "4dabf18193072939515e22adb298388d"

// Tag is a kind of special object.
type Tag string

// The tags that Purlin knows.
const (
	Secret    Tag = "1b47061264138c4ac30d75fd1eb44270"
	Reference Tag = "5cf8f73096256a8f31e491e813e4eb8e"
	Output    Tag = "d0e6a833031e9bbcd3f4e8bde6ca49a4"
	Asset     Tag = "c44067f5952c0a294b673a41bacd8c17"
	Archive   Tag = "0def7320c3a5731c473e5ecbe6d01bc7"
)

// Unknown is the string that stands for a value that is not known yet.
const Unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// TagOf returns v's tag, or "" if it is an ordinary value.
func TagOf(v value.Value) Tag { return Tag(v.Fields()[TagKey].Text()) }

// IsContent reports whether v is an asset or an archive.
func IsContent(v value.Value) bool { return TagOf(v) == Asset || TagOf(v) == Archive }

// Tagged returns the special object with the given fields.
func Tagged(tag Tag, fields value.Object) value.Value {
	fields = fields.Clone()
	fields[TagKey] = value.String(string(tag))
	return fields.Value()
}

func isUnknown(text string) bool {
	switch text {
	case Unknown,
		"1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", // a boolean
		"3eeb2bf0-c639-47a8-9e75-3b44932eb421", // a number
		"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", // a list
		"030794c1-ac77-496b-92df-f27374a8bd58", // an asset
		"e48ece36-62e2-4504-bad9-02848725956a", // an archive
		"dd056dcd-154b-4c76-9bd3-c8f88648b5ff": // an object
		return true
	}
	return false
}

// opener returns the plain tree that a secret's tagged object holds.
type opener func(secret value.Object) (value.Value, error)

// interpret turns the tags in a plain tree into secrets and unknowns. Depth counts
// the secrets that lie around it, since each may hold a document of its own.
func interpret(tree value.Value, open opener, depth int) (value.Value, error) {
	if depth > value.MaxDepth {
		return value.Value{}, errTooDeep()
	}
	var first error
	result := tree.Transform(func(at value.Path, node value.Value) (value.Value, bool) {
		if first != nil {
			return node, true
		}
		meant, done, err := interpretNode(node, open, depth)
		first = err
		if err != nil && depth == 0 && len(at) > 0 { // a secret's keys are secret too
			first = fmt.Errorf("%s: %w", at, err)
		}
		return meant, done
	})
	return result, first
}

func interpretNode(node value.Value, open opener, depth int) (_ value.Value, done bool, _ error) {
	if node.Kind() == value.KindString && isUnknown(node.Text()) {
		return value.Unknown(), true, nil
	}
	switch tag := TagOf(node); tag {
	case "", Reference, Asset, Archive:
		return node, false, nil
	case Secret:
		inner, err := open(node.Fields())
		if err == nil {
			inner, err = interpret(inner, open, depth+1)
		}
		return inner.Secret(), true, err
	case Output:
		inner, known := node.Fields()["value"]
		if !known {
			inner = value.String(Unknown)
		}
		inner, err := interpret(inner, open, depth+1)
		return inner.SecretIf(node.Get("secret").Bool()), true, err
	default:
		return node, true, fmt.Errorf("Purlin does not know Pulumi's special value with the tag %q", tag)
	}
}

func interpretObject(tree value.Value, open opener) (value.Object, error) {
	v, err := interpret(tree, open, 0)
	switch {
	case err != nil:
		return nil, err
	case v.Kind() != value.KindObject && !v.IsNull():
		return nil, errors.New("the properties are not an object")
	case v.Depth() > value.MaxDepth:
		return nil, errTooDeep()
	}
	return Spread(v), nil
}

// Spread returns an object's fields, each of them secret if the object is.
func Spread(v value.Value) value.Object {
	fields := v.Fields().Clone()
	for name, field := range fields {
		fields[name] = field.SecretIf(v.IsSecret())
	}
	return fields
}

func errTooDeep() error {
	return fmt.Errorf("the value is nested deeper than the limit of %d levels", value.MaxDepth)
}

// express is the way back: it returns a plain tree in which wrap has made each
// secret's plain tree into what stands for it.
func express(v value.Value, wrap func(value.Value) value.Value) value.Value {
	return v.Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		switch {
		case node.Kind() == value.KindSealed: // nobody who is handed it could open it
			return wrap(value.String(Unknown)), true
		case node.IsSecret():
			return wrap(express(node.Reveal(), wrap)), true
		case node.IsUnknown():
			return value.String(Unknown), true
		}
		return node, false
	})
}
