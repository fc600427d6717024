package quirks

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// holdings sorts the types of one API by whether they hold data.
type holdings struct {
	Evidence Evidence `yaml:"evidence"`
	Data     []string `yaml:"data"`
	None     []string `yaml:"none"`
	// Except gives an object the opposite answer if it meets one of its type's conditions.
	Except map[string][]Condition `yaml:"except"`
}

// over returns the answer for a type, given that of the files before this one.
func (h holdings) over(earlier Holding, name string) Holding {
	answer := earlier
	if data := slices.Contains(h.Data, name); data || slices.Contains(h.None, name) {
		answer = Holding{Data: data}
	}
	if conditions, ok := h.Except[name]; ok {
		answer.Except = conditions
	}
	return answer
}

// Holding says whether the objects of a type hold stored data.
type Holding struct {
	Data bool
	// Except reverses the answer for an object that meets any of the conditions.
	Except []Condition
}

// Condition is met if a field has a value or, without Is, if it is set at all.
type Condition struct {
	Path value.Path `yaml:"path"`
	Is   string     `yaml:"is"`
}

// MetBy reports whether an object's fields meet the condition.
func (c Condition) MetBy(fields value.Object) bool {
	if c.Is == "" {
		return !fields.At(c.Path).IsZero()
	}
	return fields.At(c.Path).Text() == c.Is
}

func (c Condition) String() string {
	if c.Is == "" {
		return c.Path.String() + " is set"
	}
	return c.Path.String() + " is " + c.Is
}

// String returns "yes" or "no", followed by any exceptions.
func (h Holding) String() string {
	answer := "no"
	if h.Data {
		answer = "yes"
	}
	if len(h.Except) == 0 {
		return answer
	}
	conditions := make([]string, len(h.Except))
	for i, condition := range h.Except {
		conditions[i] = condition.String()
	}
	return answer + ", unless " + strings.Join(conditions, " or ")
}

// Holding says whether the type with a token holds data. A project's own rule comes
// first. Without one, a type that the catalog lacks does, whatever its name.
func (l *Library) Holding(token string, lifecycle schema.Lifecycle) (Holding, error) {
	parsed, _ := schema.ParseToken(token)
	api, version := parsed.API()
	name := parsed.Name
	rules, err := l.For(api, version, name)
	switch {
	case err != nil:
		return Holding{}, err
	case rules.HoldsData != nil:
		return Holding{Data: *rules.HoldsData}, nil
	case !lifecycle.MayHoldData():
		return Holding{}, nil
	}
	files, err := l.filesOf(api)
	answer := Holding{Data: true}
	for _, f := range files {
		if f.path != "" || catalog.Has(token) {
			answer = f.Holdings.over(answer, name)
		}
	}
	return answer, err
}
