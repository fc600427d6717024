package quirks

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Wait says in which states a write has taken effect.
type Wait struct {
	Path   value.Path `yaml:"path"`
	Until  []string   `yaml:"until"`
	Failed []string   `yaml:"failed"` // these end the wait with an error
	Reason value.Path `yaml:"reason"` // the field that says why
}

// Everything is a list that narrows what a resource applies to, and that narrows nothing when it is empty.
type Everything struct {
	Path  value.Path `yaml:"path"`
	Means string     `yaml:"means"` // what the service then takes it for: every address
	// Unless names the fields beside it that narrow in its place.
	Unless []string `yaml:"unless"`
	// Except gives values of top-level fields under which the list does not count.
	Except map[string]string `yaml:"except"`
	// Spelled is the element that says "everything" outright. If there is one, leaving the list out is refused too.
	Spelled string `yaml:"spelled"`
}

// Append is a list that changes at its end only, with a call for each element.
type Append struct {
	Path value.Path `yaml:"path"`
	Add  string     `yaml:"add"`
	As   value.Path `yaml:"as"` // where an element goes in the request; empty if it is the request
	// Remove takes the Key of an element in the parameter KeyAs. Without it, no element can go.
	Remove string `yaml:"remove"`
	Key    string `yaml:"key"`
	KeyAs  string `yaml:"keyAs"`
	Needs  string `yaml:"needs"` // an element without this field comes and goes by a replacement only
}

// Map is a map whose entries come, change and go by methods of their own.
type Map struct {
	Path   value.Path  `yaml:"path"`
	Key    string      `yaml:"key"` // where an entry's key goes: a path in the request, or for children a parameter of Add
	Add    EntryMethod `yaml:"add"`
	Patch  EntryMethod `yaml:"patch"`
	Remove EntryMethod `yaml:"remove"`
	// Children says that each entry is an object of its own, in the collection that has the map's name.
	Children bool   `yaml:"children"`
	Keeps    string `yaml:"keeps"` // the stored data that is destroyed with an entry
}

// EntryMethod is a method, and where an entry goes in its request. A removal puts true there.
type EntryMethod struct {
	Method string     `yaml:"method"`
	As     value.Path `yaml:"as"`
}

// Methods returns the methods that add, patch and remove.
func (m Map) Methods() []string { return []string{m.Add.Method, m.Patch.Method, m.Remove.Method} }

// Drop is an argument of Purlin's own, which deletes a child that the service makes unasked.
type Drop struct {
	Argument   string `yaml:"argument"`
	Collection string `yaml:"collection"` // of the child, and the field of a read that lists its members
	Name       string `yaml:"name"`
}

// Fixed is a value that a setter always sends, or sends when fields of the object match patterns.
type Fixed struct {
	As    string            `yaml:"as"` // a query parameter, a field of the request, or both
	Value string            `yaml:"value"`
	When  map[string]string `yaml:"when"`
}

// lifetimePaths returns the fields that the rules of this file name.
func (r Rules) lifetimePaths() (paths Paths) {
	add := func(path value.Path) {
		if len(path) > 0 {
			paths = append(paths, path)
		}
	}
	if r.Wait != nil {
		add(r.Wait.Path)
		add(r.Wait.Reason)
	}
	for _, f := range r.Fields {
		add(f.ShownAs)
		add(f.GrowsIf)
	}
	for _, rule := range r.Everything {
		add(rule.Path)
		for _, field := range rule.Unless {
			add(rule.Path[:max(0, len(rule.Path)-1)].Append(value.Key(field)))
		}
		for _, field := range slices.Sorted(maps.Keys(rule.Except)) {
			add(value.Keys(field))
		}
	}
	for _, rule := range r.Appends {
		add(rule.Path)
	}
	for _, rule := range r.Maps {
		add(rule.Path)
	}
	for _, setter := range r.Setters {
		add(setter.On)
	}
	return paths
}

func (r Rules) validateLifetime() error {
	if r.Wait != nil && (len(r.Wait.Path) == 0 || len(r.Wait.Until) == 0) {
		return errors.New("wait needs the path of the state, and under until the values to wait for")
	}
	for _, rule := range r.Everything {
		if len(rule.Path) == 0 || rule.Means == "" {
			return errors.New("an entry of everything needs a path, and what an empty list means")
		}
	}
	return r.validateCalls()
}

func (r Rules) validateCalls() error {
	for _, rule := range r.Appends {
		if len(rule.Path) == 0 || rule.Add == "" {
			return errors.New("an entry of appends needs a path, and a method under add")
		}
		if rule.Remove != "" && (rule.Key == "" || rule.KeyAs == "") {
			return fmt.Errorf("to remove from %s, appends needs key and keyAs", rule.Path)
		}
	}
	for _, rule := range r.Maps {
		key, err := value.ParsePath(rule.Key)
		if err != nil || len(key) == 0 || len(rule.Path) == 0 || slices.Contains(rule.Methods(), "") {
			return errors.New("an entry of maps needs a path, a key, and methods under add, patch and remove")
		}
	}
	for _, drop := range r.Drops {
		if slices.Contains([]string{drop.Argument, drop.Collection, drop.Name}, "") {
			return errors.New("an entry of drops needs an argument, a collection and a name")
		}
	}
	for _, setter := range r.Setters {
		for _, fixed := range setter.With {
			if err := fixed.validate(); err != nil {
				return fmt.Errorf("the setter %s: %w", setter.Method, err)
			}
		}
	}
	return nil
}

func (f Fixed) validate() error {
	if f.As == "" {
		return errors.New("an entry of with needs, under as, where its value goes")
	}
	for _, pattern := range f.When {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return nil
}

// withGrowth returns f with what a later entry for its path says of order and growth.
func (f Field) withGrowth(earlier, later Field) Field {
	f.Order = firstGiven(later.Order, earlier.Order)
	f.ShownAs = firstGiven(later.ShownAs, earlier.ShownAs)
	f.GrowsIf = firstGiven(later.GrowsIf, earlier.GrowsIf)
	f.Grows = cmp.Or(later.Grows, earlier.Grows)
	return f
}

func firstGiven[List ~[]E, E any](first, second List) List {
	if len(first) > 0 {
		return first
	}
	return second
}

// addTo gives a resource the rule's argument.
func (d Drop) addTo(resource *schema.Resource) {
	if resource.Args.Find(d.Argument) != nil {
		return
	}
	resource.Args = append(resource.Args, schema.Field{
		Name: d.Argument, Type: schema.Type{Kind: schema.Bool}, Flags: schema.Parameter,
		Doc: fmt.Sprintf("If true, Purlin deletes %s/%s, which the service makes along with this resource.", d.Collection, d.Name),
	})
	resource.Args.Sort()
}
