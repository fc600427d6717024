package quirks

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed quirks.yaml
var embedded []byte

// file is the contents of quirks.yaml.
type file struct {
	Kinds                 map[string]map[string]*Kind // by group, then by name
	HoldsData             map[string][]string
	BuiltinGroups         []string
	OrderedLists          []string
	RepeatableInPods      Paths
	HandedOver            []*Handover
	Omittable             []string
	ControlPlaneManagers  []string
	ControllerAnnotations []string
}

var loaded = sync.OnceValue(func() *file {
	f, err := parse(embedded)
	if err != nil {
		panic(err) // the file is part of the binary
	}
	return f
})

func parse(data []byte) (*file, error) {
	f := &file{Kinds: map[string]map[string]*Kind{}}
	if err := yaml.UnmarshalStrict(data, f); err != nil {
		return nil, err
	}
	for group, names := range f.HoldsData {
		for _, name := range names {
			f.entry(group, name).Holds = HoldsData
		}
	}
	for group, byName := range f.Kinds {
		for name, kind := range byName {
			kind.Holds = cmp.Or(kind.Holds, f.ordinary(group).Holds)
			if kind.PodSpec != nil {
				for _, path := range f.RepeatableInPods {
					kind.Repeatable = append(kind.Repeatable, value.Keys(kind.PodSpec...).Append(path...))
				}
			}
			if err := kind.check(); err != nil {
				return nil, fmt.Errorf("%s in %s: %w", name, group, err)
			}
		}
	}
	return f, nil
}

// entry returns a kind's entry, which it adds if need be.
func (f *file) entry(group, name string) *Kind {
	if f.Kinds[group] == nil {
		f.Kinds[group] = map[string]*Kind{}
	}
	if f.Kinds[group][name] == nil {
		f.Kinds[group][name] = &Kind{}
	}
	return f.Kinds[group][name]
}

func (k *Kind) check() error {
	switch {
	case k.Readiness() == nil:
		return fmt.Errorf("ready: there is no rule %q", k.Ready)
	case !slices.Contains([]string{"", "subdomain", "label", "fixed"}, k.Names):
		return fmt.Errorf("names: there is no rule %q", k.Names)
	case !slices.Contains([]Holding{HoldsNothing, HoldsData, HoldsContents, HoldsInstances, HoldsTemplated, HoldsOwned}, k.Holds):
		return fmt.Errorf("holds: there is no rule %q", k.Holds)
	case k.Sticky != nil && len(k.Sticky.Paths) == 0:
		return errors.New("sticky: it has no paths")
	}
	return nil
}

var ordinaryBuiltin, ordinaryCustom = &Kind{Holds: HoldsNothing}, &Kind{Holds: HoldsOwned}

// ordinary returns the facts about a kind that the file does not list.
func (f *file) ordinary(group string) *Kind {
	if f.builtin(group) {
		return ordinaryBuiltin
	}
	return ordinaryCustom
}

func (f *file) builtin(group string) bool {
	return !strings.Contains(group, ".") || slices.Contains(f.BuiltinGroups, group)
}

// Of returns the facts about a kind, and never nil. The core group is "".
func Of(group, kind string) *Kind {
	f := loaded()
	if found := f.Kinds[cmp.Or(group, "core")][kind]; found != nil {
		return found
	}
	return f.ordinary(group)
}

// BuiltinGroup reports whether the API server itself serves a group, so that no CRD or other server can.
func BuiltinGroup(group string) bool { return loaded().builtin(group) }

// OrderMatters reports whether the list with keys that a field holds is read from first to last.
func OrderMatters(field string) bool { return slices.Contains(loaded().OrderedLists, field) }

// Omittable reports whether it is left to the API server to say if a field with this name is required.
func Omittable(field string) bool { return slices.Contains(loaded().Omittable, field) }

// IsControlPlane reports whether a field manager is part of Kubernetes itself.
func IsControlPlane(manager string) bool {
	return slices.Contains(loaded().ControlPlaneManagers, manager)
}

// ControllerAnnotations returns the annotations in which controllers keep their books.
func ControllerAnnotations() []string { return loaded().ControllerAnnotations }
