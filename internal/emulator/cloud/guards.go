package cloud

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/emulator/rules"
	"github.com/purlin-iac/purlin/internal/emulator/tree"
	"github.com/purlin-iac/purlin/internal/emulator/wire"
)

// checkFrom refuses a method that the resource's state rules out.
func (c *call) checkFrom(o *object, m *rules.Method) error {
	for _, path := range tree.Keys(m.From) {
		if is := tree.Text(tree.Get(o.Body, path)); !c.API.Codec.Matches(m.From[path], is) {
			return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot take %s while its %s is '%s'.", o.Name, c.Short, path, is).
				With("FAILED_PRECONDITION", "failedPrecondition")
		}
	}
	return nil
}

// checkCases makes the checks that see a request beside the resource as it was.
func (c *call) checkCases(cases []rules.Case, o, before *object) error {
	seen := c.requestScope(o).extra
	seen["resource"] = before.Body
	changed := func(path string) bool {
		return !tree.Same(nonZero(tree.Get(before.Body, path)), nonZero(tree.Get(o.Body, path)))
	}
	for _, one := range cases {
		if !applies(c.API, one, seen) || one.Changed != nil && !slices.ContainsFunc(one.Changed, changed) {
			continue
		}
		if err := check(c.API, one, seen, ""); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) checkExclusive(sent tree.Object) error {
	for _, group := range c.Kind.Rules.Exclusive {
		held := slices.DeleteFunc(slices.Clone(group), func(path string) bool { return tree.Get(sent, path) == nil })
		if len(held) > 1 {
			return wire.Errorf(http.StatusBadRequest, "Only one of these fields can be set: %s.", strings.Join(held, ", "))
		}
	}
	return nil
}

func (c *call) checkGrows(o, before *object) error {
	for _, path := range c.Kind.Rules.Grows {
		was, is := tree.Get(before.Body, path), tree.Get(o.Body, path)
		old, _ := netip.ParsePrefix(tree.Text(was))
		next, _ := netip.ParsePrefix(tree.Text(is))
		if toFloat(is) < toFloat(was) || old.IsValid() && (!next.Contains(old.Addr()) || next.Bits() > old.Bits()) {
			return wire.Invalid("resource."+path, is, "It can only grow from "+tree.Text(was)+".")
		}
	}
	return nil
}
