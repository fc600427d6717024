package sdk

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/purlin-iac/purlin/internal/value"
)

// Setting asks for a config value.
type Setting struct {
	Key              string
	Required, Secret bool
}

// Config stores a config value through a pointer, and reports whether it did.
func (c *Context) Config(s Setting, pointer any) bool { return c.readSetting(s, pointer) }

// SecretConfig reads a config value through a pointer, and returns it as a secret Output.
func (c *Context) SecretConfig(s Setting, pointer any) Output {
	s.Secret = true
	if c.start.Config[s.Key].HasUnknown() { // the key that opens it is not at hand
		c.noteAsked(s)
		return combine(func([]cell) (cell, error) { return cell{value: value.Unknown()}.secretIf(true), nil })
	}
	if !c.readSetting(s, pointer) {
		return Output{}
	}
	return Secret(reflect.ValueOf(pointer).Elem().Interface())
}

func (c *Context) readSetting(s Setting, pointer any) bool {
	c.noteAsked(s)
	v, command := c.start.Config[s.Key], "purlin config set "
	if s.Secret {
		command += "--secret "
	}
	var f *flaw
	switch {
	case v.IsNull() && !s.Required:
		return false
	case v.IsNull():
		f = &flaw{cause: fmt.Sprintf("stack %q has no such setting", c.start.Stack), next: "run `" + command + s.Key + " VALUE`"}
	case v.HasSecret() && !s.Secret:
		f = &flaw{
			cause: "the value is secret, and a plain Go value cannot be kept so",
			next: "read it with purlin.SecretConfig or purlin.RequireSecretConfig; " +
				"if it is no secret, run `" + command + "--plain " + s.Key + " VALUE`",
		}
	default:
		f = (decoder{typed: true}).decode(v, reflect.ValueOf(pointer).Elem())
		if f != nil && f.next == "" {
			f.next = "correct it with `" + command + s.Key + " VALUE`"
		}
	}
	if f != nil {
		c.reportAt(callSite(3), "config ", f.under(value.Key(s.Key)))
	}
	return f == nil
}

func (c *Context) noteAsked(s Setting) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settingsAsked[s.Key] = c.settingsAsked[s.Key] || s.Secret
}

func (c *Context) askedFor() map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.settingsAsked)
}
