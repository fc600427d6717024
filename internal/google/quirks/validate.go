package quirks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// validate finds the rules that are well formed YAML, yet make no sense.
func validate(path string, whole checked) error {
	problems := []error{whole.Survey.validate()}
	for _, s := range whole.everySection() {
		problems = append(problems, validateBlock(s.All),
			validateEach(s.Types, validateBlock), validateEach(s.Objects, validateBlock), validateEach(s.Collections, Collection.validate))
	}
	if err := errors.Join(problems...); err != nil {
		return &diag.Error{Source: path, Cause: err, Next: "correct the file; docs/quirks.md lists its keys"}
	}
	return nil
}

func validateEach[T any](named map[string]T, check func(T) error) error {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if err := check(named[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// facts is the keys of a block.
type facts interface {
	validate() error
	// validatePartial is for what stands under not, where a part of a rule is enough to name it.
	validatePartial() error
}

func validateBlock[F facts](b block[F]) error {
	problems := []error{b.Facts.validate()}
	if b.Not != nil {
		problems = append(problems, (*b.Not).validatePartial())
	}
	for _, further := range b.Also {
		problems = append(problems, validateBlock(further))
	}
	return errors.Join(problems...)
}

func (t typeFacts) validate() error {
	return cmp.Or(t.Rules.validate(), t.Rules.validateLifetime(), t.Marks.paths().validate())
}

func (t typeFacts) validatePartial() error { return t.Marks.paths().validate() }

func (o objectFacts) validate() error {
	for field, pattern := range o.Patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("the pattern of %s: %w", field, err)
		}
	}
	return o.validatePartial()
}

func (o objectFacts) validatePartial() error {
	for _, path := range o.Marks.paths() {
		if len(path) != 1 {
			return fmt.Errorf("%q is not the name of one field; a longer path goes under types", path)
		}
	}
	return nil
}

func (c Collection) validate() error {
	styles := []schema.IDStyle{
		"", schema.IDInQuery, schema.IDInBody, schema.IDInFullName, schema.IDInWrapper, schema.IDInPath, schema.IDFromServer,
	}
	if !slices.Contains(styles, c.ID) {
		return fmt.Errorf("id is %q, not query, body, fullName, wrapper, path or server", c.ID)
	}
	if _, err := regexp.Compile(c.IDPattern); err != nil {
		return fmt.Errorf("idPattern: %w", err)
	}
	return nil
}

func (ps Paths) validate() error {
	if slices.ContainsFunc(ps, func(path value.Path) bool { return len(path) == 0 }) { // it would cover every field
		return errors.New("a field path is empty")
	}
	return nil
}

func (r Rules) validate() error {
	if !slices.Contains([]string{"", "PATCH", "PUT", "none"}, r.Update.Verb) {
		return fmt.Errorf("update.verb is %q, not PATCH, PUT or none", r.Update.Verb)
	}
	if !slices.Contains([]string{"", "top", "leaf"}, r.Update.MaskStyle) {
		return fmt.Errorf("update.maskStyle is %q, not top or leaf", r.Update.MaskStyle)
	}
	if strings.Trim(strings.ReplaceAll(r.RegionalHost, "{region}", ""), "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return fmt.Errorf("regionalHost is %q, not the part of a host before .googleapis.com", r.RegionalHost)
	}
	if err := r.validateBounds(); err != nil {
		return err
	}
	for _, f := range r.Fields {
		if err := f.validate(); err != nil {
			return err
		}
	}
	for _, setter := range r.Setters {
		if err := setter.validate(); err != nil {
			return err
		}
	}
	for _, list := range r.Lists {
		_, err := value.ParsePath(cmp.Or(list.As, "request"))
		hasMethods, hasKey := list.Add != "" && list.Remove != "", list.Key != "" || list.As != ""
		if err != nil || !hasMethods || !hasKey {
			return fmt.Errorf("the list %s needs add, remove, and a key or a path under as", list.Path)
		}
	}
	switch {
	case slices.ContainsFunc(r.Retry, func(retry Retry) bool { return retry.Message == "" }):
		return errors.New("a retry needs a part of the message")
	case slices.ContainsFunc(r.Clashes, func(clash Clash) bool { return len(clash.Same) == 0 || clash.Reason == "" }):
		return errors.New("a clash needs a reason, and the fields that are the same")
	case slices.ContainsFunc(r.Takes, func(taken Taken) bool { return taken.If == "" }):
		return errors.New("takes needs, under if, the field that says whether the object is deleted too")
	}
	return cmp.Or(r.validateTiming(), r.paths().validate())
}

func (r Rules) validateBounds() error {
	if r.Timeout < 0 {
		return fmt.Errorf("timeout is %s, which is negative", r.Timeout)
	}
	for _, group := range r.Exclusive {
		if len(group) < 2 {
			return errors.New("a group under exclusive needs two fields or more")
		}
		if slices.ContainsFunc(group, func(path value.Path) bool { return slices.Contains(path, value.Any()) }) {
			return fmt.Errorf("the group %v under exclusive has a wildcard, where each path must name one field", group)
		}
	}
	return nil
}

func (f Field) validate() error {
	if _, err := regexp.Compile(f.Pattern); err != nil {
		return fmt.Errorf("the pattern of %s: %w", f.Path, err)
	}
	if !slices.Contains([]string{"", "duration", "portRange", "version"}, f.Form) {
		return fmt.Errorf("the form of %s is %q, not duration, portRange or version", f.Path, f.Form)
	}
	if !slices.Contains([]string{"", "replace", "refuse"}, f.Shrink) {
		return fmt.Errorf("shrink of %s is %q, not replace or refuse", f.Path, f.Shrink)
	}
	return nil
}

func (s Setter) validate() error {
	single := s.Method != "" && s.Methods == nil && len(s.Sets) > 0
	byValue := s.Method == "" && s.Methods != nil && len(s.Sets) == 1
	if !single && !byValue {
		return errors.New("a setter needs a method and what it sets, or methods and one field")
	}
	for _, set := range s.Sets {
		if _, err := value.ParsePath(cmp.Or(set.As, "request")); err != nil {
			return fmt.Errorf("where %s goes: %w", set.Path, err)
		}
	}
	return nil
}
