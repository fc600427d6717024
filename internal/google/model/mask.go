package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// touched returns the paths that the call changes, at the depth that its dialect wants.
func (d Draft) touched(u *Updater, all bool) []value.Path {
	var changed, paths []value.Path
	edits := d.Step.Edits
	if all {
		edits = d.compare.Differ().WithRepairs(edits, d.inputs)
	}
	for _, e := range edits {
		if d.kind.Shape.InBody(e.Path.Top()) && e.Route.way == byUpdate {
			changed = append(changed, wholeList(e.Path))
		}
	}
	dialect := d.kind.Rules.Update
	for _, group := range dialect.Together {
		if slices.ContainsFunc(changed, group.Cover) {
			changed = append(changed, group...)
		}
	}
	depths := slices.Concat(dialect.Paths, dialect.Deep)
	for _, path := range changed {
		listed := slices.IndexFunc(depths, func(p value.Path) bool { return p.Covers(path) })
		switch {
		case u.mask == nil:
		case listed >= 0:
			path = path[:min(len(path), len(depths[listed]))]
		case dialect.MaskStyle != "leaf":
			path = path[:1]
		case d.kind.Shape.inEntry(path):
			path = path[:len(path)-1]
		}
		if !quirks.Paths(paths).Cover(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (d Draft) mask(paths []value.Path, field *schema.Field) (value.Value, error) {
	var texts []string
	var items []value.Value
	for _, path := range paths {
		text, err := d.maskPath(path)
		if err != nil {
			return value.Value{}, err
		}
		texts, items = append(texts, text), append(items, value.String(text))
	}
	if field.Type.Kind == schema.List {
		return value.List(items...), nil
	}
	return value.String(strings.Join(texts, ",")), nil
}

func (d Draft) maskPath(path value.Path) (string, error) {
	words := make([]string, len(path))
	for i, step := range path {
		words[i], _ = step.Key()
		switch {
		case !d.kind.Shape.inEntry(path[:i+1]):
			if d.kind.Rules.Update.SnakeCase {
				words[i] = snakeCase(words[i])
			}
		case d.kind.Rules.Projects.Has(path[:i]) && d.inputs.At(path[:i+1]).IsNull():
			// The service keeps projects by number, and removes them by number only.
			number, err := d.compare.number(words[i])
			if err != nil {
				return "", &diag.Error{
					Field: path[:i].String(),
					Cause: fmt.Errorf("removing a project needs its number: %s", err.Error()),
					Next:  "grant resourcemanager.projects.get on that project, and apply again",
				}
			}
			words[i] = number
		case strings.ContainsAny(words[i], ".,` "):
			words[i] = "`" + strings.ReplaceAll(words[i], "`", "``") + "`"
		}
	}
	return d.kind.Rules.Update.MaskPrefix + strings.Join(words, "."), nil
}

func snakeCase(name string) string {
	var b strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
