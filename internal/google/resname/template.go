package resname

import (
	"slices"
	"strings"
)

// Part is one segment of a template.
type Part struct {
	Literal string // the whole segment, or what follows the variable, such as :start
	Var     string
	Multi   bool // the variable may span segments
}

// Template is a path with variables: projects/{project}/secrets/{$id}.
type Template []Part

// Vars holds the values of a template's variables.
type Vars map[string]string

// ParseTemplate reads a method's path.
func ParseTemplate(path string) Template {
	t := make(Template, 0, strings.Count(path, "/")+1)
	for segment := range strings.SplitSeq(path, "/") {
		name, suffix, closed := strings.Cut(segment, "}")
		if !closed || !strings.HasPrefix(name, "{") {
			t = append(t, Part{Literal: segment})
			continue
		}
		name, multi := strings.CutPrefix(name[1:], "+")
		t = append(t, Part{Literal: suffix, Var: name, Multi: multi})
	}
	return t
}

// Split parts a template into its leading version, such as "v1/", and the rest.
func (t Template) Split() (version string, rest Template) {
	var literals []string
	for _, part := range t {
		if part.Var != "" {
			break
		}
		literals = append(literals, part.Literal)
	}
	end := VersionEnd(literals)
	for _, literal := range literals[:end] {
		version += literal + "/"
	}
	return version, t[end:]
}

// Has reports whether the template uses a variable.
func (t Template) Has(name string) bool {
	for _, part := range t {
		if part.Var == name && name != "" {
			return true
		}
	}
	return false
}

// Fill returns the unescaped segments, and false if a variable has no value.
func (t Template) Fill(vars Vars) ([]string, bool) {
	segments := make([]string, 0, len(t))
	for _, part := range t {
		switch text := vars[part.Var]; {
		case part.Var == "":
			segments = append(segments, part.Literal)
		case text == "":
			return nil, false
		case part.Multi:
			segments = append(segments, strings.Split(text+part.Literal, "/")...)
		default:
			segments = append(segments, text+part.Literal)
		}
	}
	return segments, true
}

// Match is the reverse of Fill.
func (t Template) Match(segments []string) (Vars, bool) {
	vars := Vars{}
	for i, part := range t {
		take := 1
		if part.Multi {
			take = len(segments) - (len(t) - i - 1)
		}
		if take < 1 || take > len(segments) {
			return nil, false
		}
		text, ok := strings.CutSuffix(strings.Join(segments[:take], "/"), part.Literal)
		if !ok || (part.Var == "") != (text == "") {
			return nil, false
		}
		if part.Var != "" {
			vars[part.Var] = text
		}
		segments = segments[take:]
	}
	return vars, len(segments) == 0
}

// String returns the template for people, with its variables in capitals.
func (t Template) String() string {
	segments := make([]string, len(t))
	for i, part := range t {
		segments[i] = strings.ToUpper(strings.TrimPrefix(part.Var, "$")) + part.Literal
	}
	return strings.Join(segments, "/")
}

// Source is the reverse of ParseTemplate.
func (t Template) Source() string {
	segments := make([]string, len(t))
	for i, part := range t {
		segments[i] = part.Literal
		switch {
		case part.Multi:
			segments[i] = "{+" + part.Var + "}" + part.Literal
		case part.Var != "":
			segments[i] = "{" + part.Var + "}" + part.Literal
		}
	}
	return strings.Join(segments, "/")
}

// ShortID cuts a link or full name, as another resource outputs it, down to the id
// that a variable takes. Any other text comes back as it is.
func (t Template) ShortID(variable, text string) string {
	i := slices.IndexFunc(t, func(part Part) bool { return part.Var == variable })
	if name, ok := Parse(text); ok && i > 0 && !t[i].Multi && t[i-1].holds(name) {
		return name.Last()
	}
	return text
}

// holds reports whether a name ends with a member of the collection that the part spells.
func (p Part) holds(name Name) bool {
	collection := name.Segments[len(name.Segments)-2]
	return collection == p.Literal || collection == "buckets" && p.Literal == "b" // Cloud Storage's full names spell it out
}

// IsPlace reports whether the template ends with a zone, region or location, and no resource.
func (t Template) IsPlace() bool {
	return len(t) >= 2 && len(t) <= 4 && IsScope(t[len(t)-2].Literal)
}

// Above reads the earlier variables of a template from a link or name for its last one.
// The name may lack its start, as zones/z/disks/d does. Text that ShortID leaves alone
// gives none. It reports false for a name that has other parents than the template.
func (t Template) Above(text string) (Vars, bool) {
	if t.ShortID(t[len(t)-1].Var, text) == text {
		return nil, true
	}
	name, _ := Parse(text)
	vars := Vars{}
	for i, j := len(t)-3, len(name.Segments)-3; i >= 0 && j >= 0 && !t[i].Multi; i, j = i-1, j-1 {
		switch part, segment := t[i], name.Segments[j]; {
		case part.Var == "" && !sameCollection(part.Literal, segment):
			return nil, false
		case part.Var == "" || segment == "-": // a dash stands for any
		case j > 0 || i == 0: // an id without its collection says nothing
			vars[part.Var] = segment
		}
	}
	return vars, true
}

// sameCollection allows for GKE, whose links say zones for a location.
func sameCollection(a, b string) bool {
	return a == b || a == "zones" && b == "locations" || a == "locations" && b == "zones"
}
