package sdk

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// NotFound is the type of purlin.ErrNotFound.
type NotFound struct{}

func (NotFound) Error() string { return "it does not exist" }

// Lookup reads an object that exists into the struct that pointer points to. Its
// errors are the program's to handle.
func (c *Context) Lookup(token, id string, options *Options, pointer any) error {
	at := callSite(3)
	if err := c.lookup(token, id, options, pointer); err != nil {
		return fmt.Errorf("%s: looking up %s %q: %w", c.source(at), urn.ShortType(token), id, err)
	}
	return nil
}

func (c *Context) lookup(token, id string, options *Options, pointer any) error {
	request := &wire.Lookup{Token: token, ID: id}
	_, provider, f := options.providersFor(wire.External, token)
	for _, f := range []*flaw{f, options.check(c, wire.External), checkText(id)} {
		if f != nil {
			return f
		}
	}
	if id == "" {
		return emptyID()
	}
	if provider != nil {
		if request.Settings, f = c.settings(provider); f != nil {
			return f
		}
	}
	found, err := c.ask(&request.Call, wire.FromProgram{Lookup: request})
	switch {
	case err != nil:
		return err
	case found.Missing:
		return NotFound{}
	case found.Error != "":
		return errors.New(found.Error)
	}
	if f := (decoder{}).decode(found.Outputs.Value(), reflect.ValueOf(pointer).Elem()); f != nil {
		return f
	}
	return nil
}

// settings works out a provider's arguments ahead of the run, which is possible if
// they wait for no resource and no callback.
func (c *Context) settings(provider *Resource) (value.Object, *flaw) {
	late := &flaw{
		cause: fmt.Sprintf("the settings of the provider %q come from a resource or a callback, so they are not known yet", provider.urn.Name()),
		next:  "use the type's Get function, which returns Outputs",
	}
	root := &node{args: provider.node.args[:1], site: provider.node.site, compute: func(args []cell) (cell, error) { return args[0], nil }}
	for _, h := range root.args[0].holes {
		if h.node.owner != nil {
			return nil, late
		}
	}
	l := newLoop(c)
	result := l.add(root)
	for n := range l.tasks {
		if n.callback {
			return nil, late
		}
	}
	l.run()
	if result.failed {
		return nil, &flaw{cause: "the provider's settings could not be computed"}
	}
	return result.cell.value.Fields().Clone(), result.cell.flaw
}

// ask numbers a message through call, sends it and waits for the answer.
func (c *Context) ask(call *int, message wire.FromProgram) (*wire.Found, error) {
	answer := make(chan *wire.Found, 1)
	c.mu.Lock()
	c.calls++
	*call = c.calls
	c.lookups[*call] = answer
	c.mu.Unlock()
	c.out.Send(message)
	select {
	case found := <-answer:
		return found, nil
	case <-c.lifetime.Done():
		return nil, errors.New("the run has ended")
	}
}

func (c *Context) answer(found *wire.Found) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer := c.lookups[found.Call]; answer != nil {
		delete(c.lookups, found.Call)
		answer <- found
	}
}
