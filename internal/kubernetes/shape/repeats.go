package shape

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// FoldRepeats gives each key one element in the lists that the patterns match. The API server lets
// such lists repeat a key, and so do kubectl and Helm, but a server-side apply does not.
func (s Shape) FoldRepeats(inputs value.Object, patterns []value.Path) (value.Object, []error) {
	var problems []error
	for _, pattern := range patterns {
		for _, path := range inputs.Value().Expand(pattern) {
			list := inputs.At(path)
			items, err := foldList(s.At(path), list)
			if err != nil {
				problems = append(problems, &diag.Error{Field: path.String(), Cause: err, Next: "keep one of the two, or rename one"})
			} else if !slices.EqualFunc(items, list.Items(), value.Equal) {
				inputs = inputs.With(path, value.List(items...).SecretIf(list.IsSecret()))
			}
		}
	}
	return inputs, problems
}

// foldList keeps the last element with each key, in its place.
func foldList(s Shape, list value.Value) ([]value.Value, error) {
	items, latest, spelledApart := slices.Clone(list.Items()), map[string]int{}, map[string]bool{}
	for i := range items {
		parts := withDefaults(s, KeyOfItem(s, items[i])).Value()
		if parts.IsZero() || parts.HasUnknown() {
			continue
		}
		key := string(parts.JSON())
		earlier, repeated := latest[key]
		if !repeated {
			latest[key] = i
			continue
		}
		err := absorb(s, items[earlier], items[earlier+1:i+1])
		if err == nil {
			items[earlier], latest[key] = value.Value{}, i
			continue
		}
		blank := defaultedPart(s, parts)
		if blank == nil || spelledApart[key] {
			return nil, fmt.Errorf("the elements %d and %d have the same key, and %w", earlier, i, err)
		}
		// One port may have two names. To an apply an empty protocol is another key, and the server defaults it only afterwards.
		items[i], spelledApart[key] = items[i].With(blank, value.String("")), true
	}
	return slices.DeleteFunc(items, value.Value.IsNull), nil
}

// defaultedPart returns the path of a part of a key that has its default value, or nil.
func defaultedPart(list Shape, key value.Value) value.Path {
	for name, byDefault := range withDefaults(list, value.Object{}) {
		if value.Equal(key.Get(name), byDefault) {
			return value.Keys(name)
		}
	}
	return nil
}

// absorb carries the effect of an element over to those after it, the last of which has its key.
func absorb(list Shape, earlier value.Value, later []value.Value) error {
	last := later[len(later)-1]
	if isVariable := list.Child(value.Index(0)).Object().Fields.Find("valueFrom") != nil; isVariable {
		return substitute(earlier, later)
	}
	for key := range earlier.Fields() {
		before, after := earlier.Get(key), last.Get(key)
		switch {
		case after.IsNull(), value.Equal(before, after):
			after = before
		case before.Kind() == value.KindList && after.Kind() == value.KindList: // the hostnames of one address
			after = value.List(slices.Concat(before.Items(), after.Items())...).SecretIf(before.IsSecret() || after.IsSecret())
		case !before.IsUnknown() && !after.IsUnknown():
			return fmt.Errorf("a server-side apply can keep only one %s", key)
		}
		last = last.With(value.Keys(key), after)
	}
	later[len(later)-1] = last
	return nil
}

// substitute writes a variable's value in the place of each $(NAME) that means it. $$ is an escaped dollar.
func substitute(variable value.Value, later []value.Value) error {
	reference := "$(" + variable.Get("name").Text() + ")"
	pattern, meaning := regexp.MustCompile(`\$\$|`+regexp.QuoteMeta(reference)), variable.Get("value")
	for i, item := range later {
		text := item.Get("value")
		if !slices.Contains(pattern.FindAllString(text.Text(), -1), reference) {
			continue
		}
		if !variable.Get("valueFrom").IsNull() {
			return errors.New("a later variable refers to the first, whose value only the Pod knows")
		}
		expanded := value.String(pattern.ReplaceAllStringFunc(text.Text(), func(match string) string {
			if match == reference {
				return meaning.Text()
			}
			return match
		}))
		if meaning.IsUnknown() {
			expanded = value.Unknown()
		}
		later[i] = item.With(value.Keys("value"), expanded.SecretIf(text.IsSecret() || meaning.IsSecret()))
	}
	return nil
}
