package protocol

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Diagnostic is an error or a warning in the provider's words, which may quote a secret.
type Diagnostic struct {
	Summary string
	Detail  string
	Path    cty.Path // empty if it is about no one attribute
}

func (d Diagnostic) String() string {
	text := d.Summary
	if d.Detail != "" {
		text += ": " + d.Detail
	}
	if len(d.Path) > 0 {
		text = FormatPath(d.Path) + ": " + text
	}
	return text
}

// Errors is the error of a call that the provider answered with errors of its own. It is never empty.
type Errors []Diagnostic

func (e Errors) Error() string {
	texts := make([]string, len(e))
	for i, diagnostic := range e {
		texts[i] = diagnostic.String()
	}
	return strings.Join(texts, "; ")
}

// FormatPath writes a path as in rule[0].labels["a"]. An element of a set, which may be secret, is [*].
func FormatPath(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			if text.Len() > 0 {
				text.WriteByte('.')
			}
			text.WriteString(step.Name)
		case cty.IndexStep:
			text.WriteString(formatKey(step.Key))
		}
	}
	return text.String()
}

func formatKey(key cty.Value) string {
	if key.IsNull() || !key.IsKnown() {
		return "[*]"
	}
	switch key.Type() {
	case cty.String:
		return fmt.Sprintf("[%q]", key.AsString())
	case cty.Number:
		return "[" + key.AsBigFloat().Text('f', -1) + "]"
	}
	return "[*]"
}

func (f fields) path() (path cty.Path) {
	for _, data := range f.repeated(1) {
		switch step := f.reader.split(data); {
		case step.bytes(1) != nil:
			path = append(path, cty.GetAttrStep{Name: step.text(1)})
		case step.bytes(2) != nil:
			path = append(path, cty.IndexStep{Key: cty.StringVal(step.text(2))})
		case len(step.list) > 0:
			path = append(path, cty.IndexStep{Key: cty.NumberIntVal(step.integer(3))})
		default:
			return path // a step into a set cannot be written, so the path ends at the set
		}
	}
	return path
}

const severityWarning = 2

// finish returns a reply's warnings and its error. Call it after reading all the other fields.
func (r *reader) finish(diagnostics [][]byte) (warnings []Diagnostic, err error) {
	var failures Errors
	for _, data := range diagnostics {
		f := r.split(data)
		diagnostic := Diagnostic{Summary: f.text(2), Detail: f.text(3), Path: f.message(4).path()}
		if f.integer(1) == severityWarning {
			warnings = append(warnings, diagnostic)
		} else {
			failures = append(failures, diagnostic)
		}
	}
	switch {
	case failures == nil:
		return warnings, r.err
	case r.err == nil:
		return warnings, failures
	}
	return warnings, fmt.Errorf("%w; also, %w", failures, r.err)
}
