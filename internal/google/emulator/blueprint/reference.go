package blueprint

import (
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

const (
	refStart = "$(ref."
	// maxResolved bounds a resource's properties, which references could double at each step.
	maxResolved = 1 << 20
)

// cutReference finds the first $(ref.resource.path) in a text.
func cutReference(text string) (before, resource, path, after string, found bool) {
	before, rest, opened := strings.Cut(text, refStart)
	inside, after, closed := strings.Cut(rest, ")")
	resource, path, _ = strings.Cut(inside, ".")
	return before, resource, path, after, opened && closed
}

func texts(o tree.Object) []tree.Slot { return tree.Strings(o, func(string) bool { return false }) }

// referents lists the resources that some properties refer to.
func referents(properties tree.Object) (names []string) {
	for _, slot := range texts(properties) {
		_, name, _, rest, found := cutReference(tree.Text(slot.Value))
		for ; found; _, name, _, rest, found = cutReference(rest) {
			names = append(names, name)
		}
	}
	return names
}

// Resolve returns properties with their references filled in from live resources.
func Resolve(properties tree.Object, live map[string]tree.Object) (tree.Object, error) {
	out, room := tree.Clone(properties), maxResolved
	for _, slot := range texts(out) {
		v, err := resolveText(tree.Text(slot.Value), live, &room)
		if err != nil {
			return nil, err
		}
		slot.Set(v)
	}
	return out, nil
}

// resolveText keeps a value's own type if the text is that one reference alone.
func resolveText(text string, live map[string]tree.Object, room *int) (any, error) {
	var out strings.Builder
	for {
		before, name, path, after, found := cutReference(text)
		if !found {
			return out.String() + text, nil
		}
		v := tree.Get(live[name], strings.NewReplacer("[", ".", "]", "").Replace(path))
		if v == nil {
			return nil, fmt.Errorf("%s%s.%s) names no value", refStart, name, path)
		}
		if *room -= len(tree.Text(v)); *room < 0 {
			return nil, fmt.Errorf("its references expand to more than the limit of %d MiB", maxResolved>>20)
		}
		if out.Len() == 0 && before == "" && after == "" {
			return tree.CloneValue(v), nil
		}
		out.WriteString(before + tree.Text(v))
		text = after
	}
}

// ResolveOutputs returns the config's outputs as keys and values.
func (c *Config) ResolveOutputs(live map[string]tree.Object) (outputs []any, err error) {
	for _, o := range c.Outputs {
		resolved, err := Resolve(tree.Object{"value": o.Value}, live)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, tree.Object{"key": o.Name, "value": tree.Text(resolved["value"])})
	}
	return outputs, nil
}
