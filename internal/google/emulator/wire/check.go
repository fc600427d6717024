package wire

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const maxDepth = 200

// Codec checks and shapes the JSON of one API version. It is safe for concurrent use.
type Codec struct {
	API       *schema.API
	LinkBase  string // what LinkMark stands for
	KeepZeros bool   // replies carry false, 0 and ""
	patterns  sync.Map
}

// Fields returns the fields of a named object type, or none.
func (c *Codec) Fields(object string) schema.Fields { return c.API.Fields(object) }

// Field finds a field by its wire name or, as Google allows, its snake_case name.
func (c *Codec) Field(object, name string) *schema.Field {
	fields := c.Fields(object)
	if f := fields.Find(name); f != nil || !strings.Contains(name, "_") {
		return f
	}
	for i := range fields {
		if strings.EqualFold(fields[i].Name, strings.ReplaceAll(name, "_", "")) {
			return &fields[i]
		}
	}
	return nil
}

// Matches reports whether the whole of s matches a pattern. A pattern that Go
// cannot compile matches everything.
func (c *Codec) Matches(pattern, s string) bool {
	cached, ok := c.patterns.Load(pattern)
	if !ok {
		cached, _ = regexp.Compile("^(?:" + pattern + ")$")
		c.patterns.Store(pattern, cached)
	}
	re := cached.(*regexp.Regexp)
	return re == nil || re.MatchString(s)
}

// CheckPattern refuses a value that does not match a pattern, if there is one.
func (c *Codec) CheckPattern(field, pattern, s string) error {
	if pattern != "" && !c.Matches(pattern, s) {
		return Invalid(field, s, fmt.Sprintf("Must be a match of regex '%s'", pattern))
	}
	return nil
}

// Check returns a request body in canonical form. Nulls stay, for merge patches.
func (c *Codec) Check(object string, body tree.Object) (tree.Object, error) {
	out, err := c.check(schema.Type{Kind: schema.Struct, Ref: object}, body, "resource", 0)
	if err != nil {
		return nil, err
	}
	return out.(tree.Object), nil
}

func (c *Codec) check(t schema.Type, v any, path string, depth int) (any, error) {
	if depth > maxDepth {
		return nil, Errorf(http.StatusBadRequest, "Invalid JSON payload received. It nests deeper than %d levels.", maxDepth)
	}
	if v == nil || t.Kind == schema.Any {
		return v, nil
	}
	switch v := v.(type) {
	case tree.Object:
		if t.Kind == schema.Struct || t.Kind == schema.Map {
			return c.checkObject(t, v, path, depth)
		}
	case []any:
		if t.Kind == schema.List {
			return c.checkList(t, v, path, depth)
		}
	default:
		return c.CheckScalar(t, v, path)
	}
	return nil, wrongType(t, path)
}

func wrongType(t schema.Type, path string) error {
	want := string(t.Kind)
	if t.Format != "" {
		want = t.Format
	}
	return Errorf(http.StatusBadRequest, "Invalid value at '%s': expected a value of type %s.", path, want)
}

func (c *Codec) checkList(t schema.Type, list []any, path string, depth int) (out any, err error) {
	checked := make([]any, len(list))
	for i, e := range list {
		at := fmt.Sprintf("%s[%d]", path, i)
		if e == nil && elem(t).Kind != schema.Any {
			return nil, wrongType(elem(t), at)
		}
		if checked[i], err = c.check(elem(t), e, at, depth+1); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

func (c *Codec) checkObject(t schema.Type, o tree.Object, path string, depth int) (out any, err error) {
	checked := make(tree.Object, len(o))
	for _, key := range tree.Keys(o) {
		name, member, ok := c.Member(t, key)
		if !ok {
			return nil, Errorf(http.StatusBadRequest, "Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", key, path)
		}
		if checked[name], err = c.check(member, o[key], path+"."+name, depth+1); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

// Member returns the wire name and type of a field of a struct or an entry of a map.
func (c *Codec) Member(t schema.Type, key string) (name string, member schema.Type, ok bool) {
	switch t.Kind {
	case schema.Map, schema.Any:
		return key, elem(t), true
	case schema.Struct:
		if f := c.Field(t.Ref, key); f != nil {
			return f.Name, f.Type, true
		}
		o := c.API.Objects[t.Ref]
		return key, schema.Type{Kind: schema.Any}, o == nil || o.Open
	}
	return "", schema.Type{}, false
}

func elem(t schema.Type) schema.Type {
	if t.Elem == nil {
		return schema.Type{Kind: schema.Any}
	}
	return *t.Elem
}

// CheckScalar returns a string, number or boolean in the form that its type has on the wire.
func (c *Codec) CheckScalar(t schema.Type, v any, path string) (any, error) {
	out, ok := scalar(t, v)
	if !ok {
		return nil, wrongType(t, path)
	}
	s, isText := out.(string)
	if !isText || t.Kind != schema.String {
		return out, nil
	}
	if len(t.Enum) > 0 && !slices.Contains(t.Enum, s) {
		return nil, Invalid(path, s, "Must be one of "+strings.Join(t.Enum, ", ")+".")
	}
	if s == "" {
		return s, nil
	}
	if !wellFormed(t.Format, s) {
		return nil, wrongType(t, path)
	}
	return s, c.CheckPattern(path, t.Pattern, s)
}

func scalar(t schema.Type, v any) (out any, ok bool) {
	text := tree.Text(v)
	_, isText := v.(string)
	switch t.Kind {
	case schema.Bool:
		return text == "true", text == "true" || text == "false"
	case schema.Int:
		return integer(t.Format, text)
	case schema.Float:
		f, err := strconv.ParseFloat(text, 64)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return text, err == nil
		}
		return json.Number(strconv.FormatFloat(f, 'f', -1, 64)), err == nil
	case schema.Bytes:
		_, err := value.DecodeBytes(text)
		return text, isText && err == nil
	case schema.String:
		return text, isText
	}
	return v, t.Kind == schema.Any || t.Kind == schema.IntOrString
}

func integer(format, text string) (out any, ok bool) {
	bits := 32
	if strings.HasSuffix(format, "64") {
		bits = 64
	}
	if strings.HasPrefix(format, "uint") {
		n, err := strconv.ParseUint(text, 10, bits)
		text, ok = strconv.FormatUint(n, 10), err == nil
	} else {
		n, err := strconv.ParseInt(text, 10, bits)
		text, ok = strconv.FormatInt(n, 10), err == nil
	}
	if bits == 64 {
		return text, ok
	}
	return json.Number(text), ok
}

func wellFormed(format, s string) bool {
	var err error
	switch format {
	case "google-duration":
		seconds, ok := strings.CutSuffix(s, "s")
		if !ok {
			return false
		}
		_, err = strconv.ParseFloat(seconds, 64)
	case "google-datetime", "date-time":
		_, err = time.Parse(time.RFC3339, s)
	}
	return err == nil
}
