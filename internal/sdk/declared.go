package sdk

import (
	"fmt"
	"reflect"
)

// nameIndex holds the first count resources of a run, by name. It is filled only when it is asked, which few programs do.
type nameIndex struct {
	byName map[string][]*Resource
	count  int
}

func (c *Context) named(name string) (typed []any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.names.byName == nil {
		c.names.byName = map[string][]*Resource{}
	}
	for _, r := range c.resources[c.names.count:] {
		c.names.byName[r.urn.Name()] = append(c.names.byName[r.urn.Name()], r)
	}
	c.names.count = len(c.resources)
	for _, r := range c.names.byName[name] {
		typed = append(typed, r.typed)
	}
	return typed
}

// Declared returns the one resource of a name that was declared with the struct R.
func Declared[R any](c *Context, name string) (*R, error) {
	var found []*R
	for _, typed := range c.named(name) {
		if r, ok := typed.(*R); ok {
			found = append(found, r)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	f := flaw{
		cause: fmt.Sprintf("no %v called %q has been declared so far", reflect.TypeFor[R](), name),
		next:  "declare it before this line runs, or give its present name",
	}
	if len(found) > 1 {
		f.cause = fmt.Sprintf("%d of the type %v are called %q", len(found), reflect.TypeFor[R](), name)
		f.next = "pass the one that is meant in a variable"
	}
	problem := f.problem()
	problem.Source = c.source(callSite(2))
	return nil, c.report(problem)
}
