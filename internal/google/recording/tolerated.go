package recording

// This file is the whole list of differences that a replay lets pass.
//
// Between the provider's call and the recorded one:
//   - Headers, the API's version, and www.googleapis.com for the API's own host.
//   - The API's own host for an optional regional one (*.rep.googleapis.com).
//   - An id for the placeholder that hides it: mayBePath. The id as a parameter of
//     the create too, or where the client left the choice to the server.
//   - Query parameters that belong to the client: isClientParameter. Snake case in the others.
//   - A project's number for its id, and "-" for either: samePath.
//   - In a body, numeric enums, snake case and numbers for int64 strings (respell),
//     and fields that are output-only, locks, null, or unknown and empty
//     (isClientExtra). The resource's own name and place may be repeated in a
//     body, or left out of it where the URL has them.
//   - The label that marks the create of an object that the server names: isStamp.
//   - A wider or narrower mask, as long as both cover the changed fields. An update's
//     body may hold more or less than the recorded one, but must hold those fields.
//     A setter may send back more of what it read: echoesRead.
//   - PATCH for PUT or the reverse, where the type has both as its general update.
//   - Waiting for an operation instead of reading it, and any number of polls.
//   - Options of an update or a delete that only one client sends, such as force.
//
// In the log itself:
//   - Calls about other resources, IAM calls, failed calls and dry runs are ignored.
//   - Reads after the delete are ignored if they may be of a namesake, or if their
//     state is a number.
//   - An update that changes no input is not replayed.
//   - Where the client did not read, the reply to its write stands for the read. A
//     name that it did not check counts as free before the create and after the
//     delete, and an operation that it did not follow counts as done.
//   - Where an import compares the create with the read, what the log's scrubber
//     is known to do passes, and so does a default for a zero: scrubbedAway.

import (
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func isClientParameter(name, text string) bool {
	return text == "" || strings.HasPrefix(name, "$") || name == "validateOnly" && strings.EqualFold(text, "false") ||
		slices.Contains([]string{"alt", "prettyPrint", "requestId", "fields", "quotaUser", "userProject", "projection"}, name)
}

func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

func samePath(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	spellings := []string{projectID, projectNumber, "-"}
	for i := range a {
		if a[i] != b[i] && (i == 0 || a[i-1] != "projects" || !slices.Contains(spellings, a[i]) || !slices.Contains(spellings, b[i])) {
			return false
		}
	}
	return true
}

// mayBePath is samePath where the scrubber may have hidden an id in one place and not in another.
func mayBePath(a, b []string) bool {
	a = slices.Clone(a)
	for i := range min(len(a), len(b)) {
		_, verb, _ := strings.Cut(a[i], ":")
		if _, other, _ := strings.Cut(b[i], ":"); isScrubbed(a[i]) != isScrubbed(b[i]) && verb == other {
			a[i] = b[i]
		}
	}
	return samePath(a, b)
}

func isScrubbed(text string) bool {
	return strings.HasPrefix(text, scrubbed) || strings.Contains(text, "/"+scrubbed) || strings.HasPrefix(text, "000000000000")
}

func isTime(v value.Value) bool {
	_, err := time.Parse(time.RFC3339Nano, v.Text())
	return err == nil
}

// respell gives a scalar its plain JSON form. Discovery does not number an enum's
// values, so a number gets a name by position: not always the right one, but the
// same in each request and reply.
func (s *subject) respell(v value.Value, f *schema.Field) value.Value {
	n, isInt := v.Int()
	switch t := f.Type; {
	case t.Enum != nil && v.Kind() == value.KindNumber && isInt && n >= 0:
		if int(n) >= len(t.Enum) {
			n = int64(len(t.Enum)) - 1
		}
		for n > 0 && strings.HasPrefix(t.Enum[n], "DELETE") { // a guess must not say that it is gone
			n--
		}
		return value.String(t.Enum[n])
	case t.Kind == schema.Int && isInt && strings.HasSuffix(t.Format, "64"), t.Kind == schema.String && v.Kind() == value.KindNumber:
		return value.String(v.Text())
	case t.Kind == schema.Int && isInt:
		return value.Int(n)
	case t.Kind == schema.Int && isTime(v): // the scrubber's, for milliseconds
		return value.String("1700000000000")
	case t.Kind == schema.Bool && (strings.EqualFold(v.Text(), "true") || strings.EqualFold(v.Text(), "false")):
		return value.Bool(strings.EqualFold(v.Text(), "true"))
	}
	return v
}

func isClientExtra(v value.Value, f *schema.Field) bool {
	if f == nil {
		return v.IsZero()
	}
	return f.Flags.Has(schema.OutputOnly|schema.Lock|schema.Constant) || f.Name == "requestId" || f.Type.Enum != nil && v.IsZero()
}

// scrubbedAway reports whether a read differs from an input only by what the
// scrubber does: it deletes fields, sorts lists, and fixes times and made-up values.
func scrubbedAway(input, read value.Value) bool {
	switch {
	case read.IsNull() || isTime(read) || isScrubbed(read.Text()) || isScrubbed(input.Text()) || input.Text() == "0" || input.IsZero():
		return true
	case input.Kind() == value.KindList:
		return len(input.Items()) == len(read.Items()) && !slices.ContainsFunc(input.Items(), func(item value.Value) bool {
			return !slices.ContainsFunc(read.Items(), func(other value.Value) bool { return scrubbedAway(item, other) })
		})
	case input.Kind() == value.KindObject:
		return !slices.ContainsFunc(input.Fields().Keys(), func(key string) bool { return !scrubbedAway(input.Get(key), read.Get(key)) })
	}
	return within(input, read)
}

// within reports whether all that a sets is in b, in one of its usual spellings.
func within(a, b value.Value) bool {
	switch {
	case a.Kind() == value.KindObject:
		return !slices.ContainsFunc(a.Fields().Keys(), func(key string) bool { return !within(a.Get(key), b.Get(key)) })
	case a.Kind() == value.KindList:
		return len(a.Items()) == len(b.Items()) && !slices.ContainsFunc(a.Items(), func(item value.Value) bool {
			return !slices.ContainsFunc(b.Items(), func(other value.Value) bool { return within(item, other) })
		})
	case a.IsZero() || a.Text() == "0":
		return b.IsZero() || b.Text() == "0"
	}
	x, y := strings.ReplaceAll(a.Text(), projectNumber, projectID), strings.ReplaceAll(b.Text(), projectNumber, projectID)
	if _, name, ok := strings.Cut(x, "/projects/"); ok {
		x = "projects/" + name
	}
	return x == y || strings.HasSuffix(y, "/"+x) || y != "" && strings.HasSuffix(x, "/"+y)
}

// echoesRead reports whether a nested field of a request only sends back what the first read has.
func (st *story) echoesRead(path value.Path, v value.Value) bool {
	return len(path) > 1 && st.rounds[0].reads[0].reply.Contains(func(inner value.Value) bool {
		return value.Equal(inner.At(path[len(path)-2:]), v)
	})
}

func isStamp(path value.Path, change value.Change) bool {
	const label = "purlin-create"
	return change.Old.IsNull() && path.Top() == "labels" &&
		(path.Covers(value.Keys("labels", label)) && (len(path) == 2 || slices.Equal(change.New.Fields().Keys(), []string{label})))
}
