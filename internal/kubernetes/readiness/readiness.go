// Package readiness judges, from an object alone, whether its controller has
// finished with it. It follows the conventions of kstatus without importing it,
// which would link the typed API into every command. It does no I/O.
package readiness

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// Verdict is the zero value for an object that is ready.
type Verdict struct {
	Reason string // why it is not
	Failed bool   // waiting longer will not help
}

// Ready reports whether there is nothing to wait for.
func (v Verdict) Ready() bool { return v.Reason == "" }

// Rule judges an object.
type Rule func(object value.Value) Verdict

func pending(format string, args ...any) Verdict {
	return Verdict{Reason: fmt.Sprintf(format, args...)}
}

// All returns the rule that gives the first verdict which is not ready.
func All(rules ...Rule) Rule {
	return func(object value.Value) Verdict {
		for _, rule := range rules {
			if verdict := rule(object); !verdict.Ready() {
				return verdict
			}
		}
		return Verdict{}
	}
}

// Staying fails an object that is being deleted.
func Staying(object value.Value) Verdict {
	if object.Get("metadata", "deletionTimestamp").IsNull() {
		return Verdict{}
	}
	return Verdict{Reason: "it is being deleted", Failed: true}
}

// Conventional serves any kind: it goes by the observed generation and the usual
// conditions, where the object has them.
func Conventional(object value.Value) Verdict {
	if !object.Get("status", "observedGeneration").IsNull() {
		if verdict := observed(object); !verdict.Ready() {
			return verdict
		}
	}
	if verdict := failsOn("Stalled", "True")(object); !verdict.Ready() {
		return verdict
	}
	if c := condition(object, "Reconciling"); c.Get("status").Text() == "True" {
		return Verdict{Reason: describe(c)}
	}
	if condition(object, "Ready").IsNull() {
		return Verdict{}
	}
	return Condition("Ready", "True")(object)
}

// Condition returns the rule that a condition has a status, for the present generation.
func Condition(name, status string) Rule {
	return func(object value.Value) Verdict {
		c := condition(object, name)
		switch {
		case c.IsNull():
			return pending("the condition %s is not reported yet", name)
		case outdated(object, c):
			return pending("the condition %s is about an earlier generation", name)
		case !strings.EqualFold(c.Get("status").Text(), status):
			return Verdict{Reason: describe(c)}
		}
		return Verdict{}
	}
}

func failsOn(name, status string) Rule {
	return func(object value.Value) Verdict {
		if c := condition(object, name); c.Get("status").Text() == status && !outdated(object, c) {
			return Verdict{Reason: describe(c), Failed: true}
		}
		return Verdict{}
	}
}

func outdated(object, condition value.Value) bool {
	generation, stated := condition.Get("observedGeneration").Int()
	return stated && generation < number(object, "metadata", "generation")
}

func observed(object value.Value) Verdict {
	if generation := number(object, "metadata", "generation"); number(object, "status", "observedGeneration") < generation {
		return pending("its controller has not seen generation %d yet", generation)
	}
	return Verdict{}
}

func condition(object value.Value, name string) value.Value {
	for _, c := range object.Get("status", "conditions").Items() {
		if strings.EqualFold(c.Get("type").Text(), name) {
			return c
		}
	}
	return value.Value{}
}

func describe(c value.Value) string {
	text := c.Get("type").Text() + " is " + c.Get("status").Text()
	for _, key := range []string{"reason", "message"} {
		if detail := c.Get(key).Text(); detail != "" {
			text += ": " + detail
		}
	}
	return text
}

func number(object value.Value, keys ...string) int64 {
	n, _ := object.Get(keys...).Int()
	return n
}

// Parse reads condition=TYPE[=STATUS], jsonpath={.a.b}[=VALUE] or a JSON list of those.
func Parse(text string) (Rule, error) {
	var texts []string
	if json.Unmarshal([]byte(text), &texts) != nil {
		texts = []string{text}
	}
	rules := make([]Rule, len(texts))
	for i, text := range texts {
		rules[i] = parseOne(text)
		if rules[i] == nil {
			return nil, fmt.Errorf("%q is not of the form condition=TYPE[=STATUS] or jsonpath={.a.b}[=VALUE]", text)
		}
	}
	return All(rules...), nil
}

func parseOne(text string) Rule {
	if rest, ok := strings.CutPrefix(text, "condition="); ok && rest != "" {
		name, status, stated := strings.Cut(rest, "=")
		if !stated {
			status = "True"
		}
		return Condition(name, status)
	}
	rest, opened := strings.CutPrefix(text, "jsonpath={.")
	pathText, rest, closed := strings.Cut(rest, "}")
	want, compares := strings.CutPrefix(rest, "=")
	find := parseSelector(pathText)
	if !opened || !closed || find == nil || rest != "" && !compares {
		return nil
	}
	return func(object value.Value) Verdict {
		for _, found := range find(object) {
			if !compares || found == want {
				return Verdict{}
			}
		}
		return pending("%s does not hold yet", text)
	}
}
