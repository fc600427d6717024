package sdk

import (
	"fmt"
	"reflect"

	"github.com/purlin-iac/purlin/internal/value"
)

// Setting asks for a config value.
type Setting struct {
	Key              string
	Required, Secret bool
}

// Config stores a config value through a pointer, and reports whether it did.
func (c *Context) Config(s Setting, pointer any) bool {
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
		f = &flaw{cause: "the value is secret, and a plain Go value cannot be kept so", next: "read it with purlin.SecretConfig or purlin.RequireSecretConfig"}
	default:
		if f = (decoder{typed: true}).decode(v, reflect.ValueOf(pointer).Elem()); f != nil && f.next == "" {
			f.next = "correct it with `" + command + s.Key + " VALUE`"
		}
	}
	if f != nil {
		c.reportAt(callSite(2), "config ", f.under(value.Key(s.Key)))
	}
	return f == nil
}
