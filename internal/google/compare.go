package google

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// comparer says which values mean the same to the service, for one object.
type comparer struct {
	*kind
	at address
	// number returns a project's number. It costs a call, so it is asked only when
	// an id has to be compared with a number.
	number func(project string) (string, error)
	// trustNumbers lets a number stand for any project whose own cannot be learned.
	trustNumbers bool
}

func (c *cloud) comparer(ctx context.Context, k *kind, at address) comparer {
	return comparer{kind: k, at: at, number: func(project string) (string, error) { return c.projectNumber(ctx, project) }}
}

// projectNumber is the settled answer for one project.
type projectNumber struct {
	sync.Mutex
	number string
	err    error
}

func (c *cloud) projectNumber(ctx context.Context, project string) (string, error) {
	if resname.IsNumber(project) {
		return project, nil
	}
	stored, _ := c.projects.LoadOrStore(project, new(projectNumber))
	known := stored.(*projectNumber)
	known.Lock()
	defer known.Unlock()
	if known.number != "" || known.err != nil {
		return known.number, known.err
	}
	req := transport.Request{Verb: http.MethodGet, URL: "https://cloudresourcemanager.googleapis.com/v1/projects/" + url.PathEscape(project)}
	reply, err := c.client.Retry(ctx, req, c.retrying(nil))
	if known.number = reply.Get("projectNumber").Text(); err == nil && known.number == "" {
		err = fmt.Errorf("the reply about project %s holds no number", project)
	}
	if code := transport.Code(err); code == http.StatusForbidden {
		known.err = err
	}
	return known.number, err
}

func (c comparer) sameProject(a, b string) bool {
	if a == b || resname.IsNumber(a) == resname.IsNumber(b) || a == "" || b == "" {
		return a == b
	}
	if resname.IsNumber(a) {
		a, b = b, a
	}
	number, err := c.number(a)
	if err != nil {
		return c.trustNumbers
	}
	return number == b
}

// same reports whether two values at path mean the same. Absent equals zero, as
// services drop zeros and add them.
func (c comparer) same(path value.Path, a, b value.Value) bool {
	return c.holds(path, a, b) && c.holds(path, b, a)
}

// holds reports whether live has all that want sets. It may have more fields, but
// not more list elements.
func (c comparer) holds(path value.Path, want, live value.Value) bool {
	switch live = c.declared(path, want, live); {
	case want.IsUnknown() || live.IsUnknown():
		return false
	case value.Equal(want, live) || strings.HasSuffix(want.Text(), "_UNSPECIFIED") && c.fieldAt(path).Type.Enum != nil: // left to the service
		return true
	case want.Kind() == value.KindObject && (live.Kind() == value.KindObject || live.IsNull()):
		live, field := c.rekey(path, live, want), c.fieldAt(path)
		for key, inner := range want.Fields() {
			at := path.Append(value.Key(key))
			if field.Type.Kind == schema.Map && live.Get(key).IsNull() {
				return false // an entry counts even if its value is empty
			}
			if !c.fieldAt(at).Flags.Has(schema.OutputOnly|schema.Lock) && !c.holds(at, inner, live.Get(key)) && !c.unechoed(at, live.Get(key)) {
				return false
			}
		}
		return true
	case want.IsNull() && live.Kind() == value.KindObject:
		return true
	case live.IsNull() && want.Kind() == value.KindString && c.fieldAt(path).Type.Kind == schema.String && c.isDefault(path, want, false):
		return true // reads may leave out a word that is the default
	case want.IsNull() || live.IsNull():
		return c.isZero(path, want) && c.isZero(path, live)
	case want.Kind() == value.KindList && live.Kind() == value.KindList:
		return c.pair(path, want, live, c.holds)
	}
	return c.sameScalar(path, want, live)
}

// unechoed reports whether a value is absent only because reads never show it.
func (c comparer) unechoed(path value.Path, live value.Value) bool {
	return live.IsNull() && (c.fieldAt(path).Flags.Has(schema.InputOnly) || c.rules.Unread.Cover(path))
}

func (c comparer) isZero(path value.Path, v value.Value) bool {
	return v.IsZero() || v.Text() == "0" && c.fieldAt(path).Type.Kind == schema.Int
}

// isUnset reports whether a value other than an object is what the service has for a field that is not set.
func (c comparer) isUnset(path value.Path, v value.Value) bool {
	field := c.fieldAt(path)
	if field.Type.Enum != nil && strings.HasSuffix(v.Text(), "_UNSPECIFIED") || field.Default != "" && field.Default == v.Text() {
		return true
	}
	return v.IsNull() || c.isDefault(path, v, true)
}

func (c comparer) unordered(path value.Path) bool {
	_, isMembers := c.membersAt(path)
	return isMembers || c.rules.Unordered.Has(path) || c.fieldAt(path).Flags.Has(schema.Unordered)
}

// pair reports whether two lists match element for element, in any order if theirs means nothing.
func (c comparer) pair(path value.Path, a, b value.Value, match func(value.Path, value.Value, value.Value) bool) bool {
	if len(a.Items()) != len(b.Items()) {
		return false
	}
	rest, unordered := slices.Clone(b.Items()), c.unordered(path)
	for i, item := range a.Items() {
		at, candidates := path.Append(value.Index(i)), rest[:1]
		if unordered {
			candidates = rest
		}
		// An exact twin goes first, so that a looser match does not take another's.
		found := slices.IndexFunc(candidates, func(other value.Value) bool { return value.Equal(item, other) && !item.HasUnknown() })
		if found < 0 {
			found = slices.IndexFunc(candidates, func(other value.Value) bool { return match(at, item, other) })
		}
		if found < 0 {
			return false
		}
		rest[found] = rest[0]
		rest = rest[1:]
	}
	return true
}

// rekey returns a map of projects with its keys spelled as model spells them.
func (c comparer) rekey(path value.Path, v, model value.Value) value.Value {
	if v.Kind() != value.KindObject || !c.rules.Projects.Has(path) {
		return v
	}
	out := v.Fields().Clone()
	for wanted := range model.Fields() {
		for key, entry := range v.Fields() {
			if out[wanted].IsNull() && model.Get(key).IsNull() && c.sameProject(key, wanted) {
				out[wanted] = entry
				delete(out, key)
			}
		}
	}
	return out.Value().SecretIf(v.IsSecret())
}

// find returns the value at path, under whichever spelling of a project leads to it.
func (c comparer) find(root value.Object, path value.Path) value.Value {
	v := root.Value()
	for i, step := range path {
		if key, ok := step.Key(); ok && i > 0 && v.Get(key).IsNull() {
			v = c.rekey(path[:i], v, value.Object{key: value.Bool(true)}.Value())
		}
		v = v.At(value.Path{step})
	}
	return v
}

func (c comparer) sameScalar(path value.Path, a, b value.Value) bool {
	x, y, t := a.Text(), b.Text(), c.fieldAt(path).Type
	switch {
	case x == "" || y == "" || t.Kind == schema.Any:
		return false
	case x == y:
		return true
	case t.Kind == schema.Int || t.Kind == schema.Float:
		first, ok := scalar(a, t)
		second, _ := scalar(b, t)
		return ok && value.Equal(first, second)
	case t.Kind == schema.Bytes:
		first, _ := value.DecodeBytes(x)
		second, err := value.DecodeBytes(y)
		return err == nil && bytes.Equal(first, second)
	case t.Format == "google-duration" || c.rules.Field(path).Form == "duration":
		return sameDuration(x, y)
	case c.rules.Field(path).Form == "portRange":
		return portRange(x) == portRange(y)
	case c.rules.Caseless.Has(path) && strings.EqualFold(x, y):
		return true
	case c.rules.Projects.Has(path) || path.Top() == "project":
		return c.sameProject(x, y)
	case c.synonyms(path, x, y):
		return true
	case c.rules.Echoed.Cover(path) || a.IsSecret() && c.fieldAt(path).Flags.Has(schema.Secret):
		return false // free text
	}
	return sameInstant(x, y) || isSizeOf(x, y) || isSizeOf(y, x) || c.sameReference(path, x, y)
}

func (k *kind) synonyms(path value.Path, x, y string) bool {
	caseless := k.rules.Caseless.Has(path)
	has := func(group []string, text string) bool {
		return slices.ContainsFunc(group, func(word string) bool { return word == text || caseless && strings.EqualFold(word, text) })
	}
	return slices.ContainsFunc(k.rules.Field(path).Synonyms, func(group []string) bool { return has(group, x) && has(group, y) })
}

func (c comparer) sameReference(path value.Path, x, y string) bool {
	a, aIsName := c.reference(path, x, c.at)
	b, bIsName := c.reference(path, y, c.at)
	switch {
	case aIsName && bIsName:
		if a.Service != b.Service && a.Service != "" && b.Service != "" || len(a.Segments) != len(b.Segments) {
			return false
		}
		if a.Project() != "" && b.Project() != "" {
			return slices.Equal(a.Segments[2:], b.Segments[2:]) && c.sameProject(a.Project(), b.Project())
		}
		return slices.Equal(a.Segments, b.Segments) && (a.Service != "" || b.Service != "")
	case aIsName:
		return c.isShortFor(y, a)
	case bIsName:
		return c.isShortFor(x, b)
	}
	return false
}

// isShortFor reports whether a bare word stands for a name, which it can in the object's own project only.
func (c comparer) isShortFor(word string, name resname.Name) bool {
	return word == name.Last() && name.Project() != "" && c.sameProject(name.Project(), c.at["project"])
}
