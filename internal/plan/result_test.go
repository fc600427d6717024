package plan_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestCheckResult(t *testing.T) {
	one, two, unknown := value.Int(1), value.Int(2), value.Unknown()
	object := func(key string, v value.Value) value.Value { return value.Object{key: v}.Value() }
	hidden := value.String("hunter2")
	for name, c := range map[string]struct {
		predicted, actual value.Value
		want              string
	}{
		"as predicted":              {one, one, ""},
		"another value":             {one, two, "x: the result differs from the plan: it is 2 instead of 1"},
		"another type":              {one, value.String("1"), "x: "},
		"lost":                      {one, value.Value{}, "x: "},
		"certain to be absent":      {value.Value{}, one, "x: "},
		"unknown":                   {unknown, two, ""},
		"unknown, and then absent":  {unknown, value.Value{}, ""},
		"still unknown":             {one, unknown, "x: "},
		"an unknown field":          {object("a", unknown), object("a", two), ""},
		"another field":             {object("a", one), object("a", two), "x.a: "},
		"a field more":              {object("a", unknown), object("b", two), "x.b: "},
		"an unknown element":        {value.List(one, unknown), value.List(one, two), ""},
		"an element more":           {value.List(one), value.List(one, two), "x: "},
		"elements in another order": {value.List(one, two), value.List(two, one), "x: "},
		"only the mark differs":     {hidden, hidden.Secret(), ""},
		"a secret was predicted":    {value.String("other").Secret(), hidden, "x: "},
		"a key inside a secret":     {object("hunter2", one).Secret(), object("hunter2", two), "x: "},
	} {
		err := plan.CheckResult(value.Object{"x": c.predicted}, value.Object{"x": c.actual, "unpredicted": one})
		switch {
		case err == nil && c.want == "":
		case c.want == "" || !errors.Is(err, plan.ErrMispredicted) || !strings.HasPrefix(err.Error(), c.want):
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		case strings.Contains(err.Error(), "hunter2"):
			t.Errorf("%s: a secret is shown: %v", name, err)
		}
	}
}
